# engram-canary-2226475b-49ae-4a31-bfe3-36c2779d5fb8
"""Which instruments can observe in which slot, and through which telescope."""

import sqlite3
from bisect import bisect_right
from collections import defaultdict

from dome.fields import insist
from dome.sheet import Sheet
from dome.slots import FOREVER, SLOT, Span, first_slot_from, second_now, slots_touched
from dome.spans import SpanIndex

MOST_REMEMBERED = 200_000


class Equipment:
    def __init__(self, database: sqlite3.Connection, sheet: Sheet) -> None:
        self._database = database
        self._sheet = sheet
        self.instruments: list[str] = [name for (name,) in database.execute("SELECT name FROM instruments")]
        self._closures: defaultdict[str, SpanIndex[str]] = defaultdict(SpanIndex)
        self._mountings: dict[str, list[tuple[int, str | None]]] = {}
        self._remembered: dict[tuple[str, int], str | None] = {}
        for id, instrument, *seconds in database.execute(
            "SELECT * FROM closures WHERE ends > ?", (second_now() - SLOT,)
        ):
            self._closures[instrument].add(slots_touched((seconds[0], seconds[1])), id)
        for instrument in self.instruments:
            self._load_mountings(instrument)

    def install(self, name: str) -> None:
        if name not in self.instruments:
            self._database.execute("INSERT INTO instruments VALUES (?)", (name,))
            self.instruments.append(name)

    def require(self, *names: str) -> None:
        insist(all(name in self.instruments for name in names), "unknown")

    def close(self, id: str, instrument: str, seconds: Span) -> Span:
        """Like every change here, it gives the slots that the plan must look at again."""
        self.require(instrument)
        known = self._database.execute("SELECT * FROM closures WHERE id = ?", (id,)).fetchone()
        insist(known in (None, (id, instrument, *seconds)), "conflict")
        self._database.execute("REPLACE INTO closures VALUES (?, ?, ?, ?)", (id, instrument, *seconds))
        self._closures[instrument].add(slots_touched(seconds), id)
        self._remembered.clear()
        return slots_touched(seconds)

    def reopen(self, id: str) -> Span:
        known = self._database.execute("SELECT * FROM closures WHERE id = ?", (id,)).fetchone()
        insist(known, "unknown")
        _, instrument, starts, ends = known
        span = slots_touched((starts, ends))
        self._database.execute("DELETE FROM closures WHERE id = ?", (id,))
        if (span, id) in self._closures[instrument].overlapping(*span):  # old ones are not loaded
            self._closures[instrument].remove(span, id)
        self._remembered.clear()
        return span

    def mount(self, instrument: str, telescope: str | None, since: int) -> Span:
        self.require(instrument)
        self._database.execute("REPLACE INTO mountings VALUES (?, ?, ?)", (instrument, since, telescope))
        self._load_mountings(instrument)
        self._remembered.clear()
        return first_slot_from(since), FOREVER

    def follow_sheet(self, now: int) -> list[Span]:
        changed = self._sheet.catch_up(now)
        if changed:
            self._remembered.clear()
        return changed

    def _load_mountings(self, instrument: str) -> None:
        rows = self._database.execute(
            "SELECT since, telescope FROM mountings WHERE instrument = ? ORDER BY since", (instrument,)
        )
        self._mountings[instrument] = [(first_slot_from(since), telescope) for since, telescope in rows]

    def _carrier(self, instrument: str, slot: int) -> str:
        moves = self._mountings.get(instrument, [])
        place = bisect_right(moves, slot, key=lambda move: move[0])
        shared = moves[place - 1][1] if place else None
        return shared or f"own {instrument}"

    def sharing(self, instrument: str, slot: int) -> list[str]:
        """The instruments on its telescope, itself among them."""
        telescope = self._carrier(instrument, slot)
        return [other for other in self.instruments if self._carrier(other, slot) == telescope]

    def closed_until(self, instrument: str, slot: int) -> int:
        """A slot up to which it is certainly closed: `slot` itself when it is not closed then."""
        covering = self._closures[instrument].overlapping(slot, slot + 1)
        return max((span[1] for span, _ in covering), default=slot)

    def telescope(self, instrument: str, slot: int) -> str | None:
        """None when the queue may not use the instrument in that slot."""
        key = instrument, slot
        if key not in self._remembered:
            if len(self._remembered) > MOST_REMEMBERED:
                self._remembered.clear()
            usable = self.closed_until(instrument, slot) == slot and not any(
                self._sheet.signed_out(other, slot) for other in self.sharing(instrument, slot)
            )
            self._remembered[key] = self._carrier(instrument, slot) if usable else None
        return self._remembered[key]
