"""The rule that a room holds one occurrence at a time."""

from bisect import bisect_left
from datetime import UTC, datetime
from itertools import accumulate, islice

from almanac.problems import Problem, expect
from almanac.rule import Rule
from almanac.series import Occurrence, Series
from almanac.shelf import Shelf
from almanac.walltime import stamp
from plumbing import now

MOST_SLOTS = 500
END_OF_TIME = datetime(2300, 1, 1, tzinfo=UTC)


def bookings(series: Series, room: str) -> list[Occurrence]:
    present = now()
    candidates = series.between(present, END_OF_TIME) if "room" in series.fields else series.exceptional()
    return [one for one in candidates if one.room == room and one.end > present]


def refuse_clashes(shelf: Shelf, series: Series) -> None:
    clashing: list[datetime] = []
    for room in series.rooms:
        others = [other for other in shelf.in_room(room) if other.id != series.id]
        taken = sorted((one.start, one.end) for other in others for one in bookings(other, room))
        busy_until = list(accumulate((end for _, end in taken), max))
        wanted = sorted((one.start, one.end) for one in bookings(series, room))
        for index, (start, end) in enumerate(wanted):
            earlier = bisect_left(taken, (end,))
            meets_itself = index + 1 < len(wanted) and wanted[index + 1][0] < end
            if meets_itself or (earlier and busy_until[earlier - 1] > start):
                clashing.append(start)
    if clashing:
        raise Problem("clash", at=stamp(min(clashing)))


def book(shelf: Shelf, series: Series) -> None:
    """Store the series, if it may have its rooms."""
    expect(all(map(shelf.has_room, series.rooms)))
    if "room" in series.fields and "repeat" in series.fields:
        rule = Rule(series.fields["repeat"])
        expect((rule.count or rule.until) and not any(islice(series.slots(), MOST_SLOTS, None)), "open_ended")
    refuse_clashes(shelf, series)
    shelf.put(series)
