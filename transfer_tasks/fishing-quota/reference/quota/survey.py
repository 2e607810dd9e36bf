# engram-canary-7b6f4396-369c-4638-814a-4e8ce5030789
"""Finds the sheets on which the registry has lines that this folder has not heard of, and reads them.

We note a line only when we are told that it was taken. So our number for a sheet is never too high,
whichever copy of the folder this is, and what is missing on one sheet cannot hide behind another.
"""

from bisect import bisect_left
from itertools import accumulate

from quota.forms import Json
from quota.lines import Sheet, note_reading, sheet_of
from quota.session import Session, ask

START: Sheet = ("", 0)


class Survey:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._answers: dict[Sheet, Json] = {}
        with session.record() as db:
            rows = db.execute("SELECT stock, season, lines FROM sheets ORDER BY stock, season").fetchall()
            (self._first_count,) = db.execute("SELECT first_count FROM login").fetchone()
        self._known: dict[Sheet, int] = {(stock, season): lines for stock, season, lines in rows}
        self._places = list(self._known)
        self._known_from = list(accumulate(reversed(self._known.values()), initial=0))[::-1]

    def _enquire(self, place: Sheet) -> Json:
        if place not in self._answers:
            body = {} if place == START else {"stock": place[0], "season": place[1]}
            self._answers[place] = ask("/enquiries", body)[1]
            with self._session.record():
                pass  # The answer is good only if no newer run had begun to file.
        return self._answers[place]

    def _lines_missing(self) -> int:
        if self._first_count is None:
            self._first_count = self._session.count - self._enquire(START)["lines"]
            with self._session.record() as db:
                db.execute("UPDATE login SET first_count = ?", (self._first_count,))
        return int(self._session.count - self._first_count - self._known_from[0])

    def _skip_ahead(self, place: Sheet, missing: int) -> Sheet:
        """The last known sheet with all the missing lines at or after it, in strides that double."""

        def overshoots(index: int) -> bool:
            return bool(self._enquire(self._places[index])["lines"] - self._known_from[index] < missing)

        start = low = bisect_left(self._places, place)
        stride, end = 1, len(self._places)
        while low + stride <= end and not overshoots(low + stride - 1):
            low, stride = low + stride, 2 * stride
        beyond = bisect_left(range(end), True, low, min(end, low + stride - 1), key=overshoots)
        return self._places[beyond - 1] if beyond > start else place

    def catch_up(self) -> set[Sheet]:
        """Each reading is stored as it comes. Gives the sheets that an audit keeps us from reading."""
        missing, place, unread = self._lines_missing(), START, set()
        while missing > 0:
            reading = self._enquire(self._skip_ahead(place, missing))["sheet"]
            stock, season = sheet = sheet_of(reading)
            if news := reading["lines"] - self._known.get(sheet, 0):
                if reading["figures"] is None:
                    unread.add(sheet)
                else:
                    with self._session.record() as db:
                        note_reading(db, reading)
            missing, place = missing - news, (stock, season + 1)
        return unread
