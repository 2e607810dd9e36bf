# engram-canary-2226475b-49ae-4a31-bfe3-36c2779d5fb8
"""A tick: learn what became of open exposures, and start those of the current slot."""

import threading
from dataclasses import astuple

from dome import dispatch
from dome.book import Book
from dome.evidence import Exposure, Sighting, look, was_good
from dome.fields import Fields, Json, insist
from dome.nights import night_of_slot
from dome.sheet import Sheet
from dome.slots import SLOT
from dome.turns import Turns
from dome.voiding import file_frame


def _open_exposures(book: Book) -> list[Exposure]:
    return [Exposure(*row) for row in book.database.execute("SELECT * FROM open_exposures")]


def _count(book: Book, exposure: Exposure, *, open: int, good: int) -> None:
    entry = book.get(exposure.request)
    night = night_of_slot(entry.zone, exposure.slot)
    entry.open += open
    entry.good += good
    entry.taken[night] = entry.taken.get(night, 0) + open + good
    book.save(entry)


class Ticker:
    def __init__(self, turns: Turns, sheet: Sheet) -> None:
        self._turns = turns
        self._sheet = sheet
        self._running = threading.Lock()

    def tick(self, command: Fields) -> Json:
        insist(self._running.acquire(blocking=False), "busy")
        try:
            for exposure in self._decide():
                exposure.send()
        finally:
            self._running.release()
        return {}

    def _decide(self) -> list[Exposure]:
        with self._turns.take() as book:
            instruments = list(book.equipment.instruments)
            # Judged before looking: until its slot is over, an order may still be on its way.
            over = [exposure for exposure in _open_exposures(book) if exposure.slot < book.now // SLOT]
        sightings = {name: sighting for name in instruments if (sighting := look(name))}
        outcomes = {exposure: was_good(exposure, sightings.get(exposure.instrument)) for exposure in over}
        with self._sheet.locked(), self._turns.take() as book:
            for exposure, good in outcomes.items():
                if good is not None:
                    self._settle(book, exposure, good)
            slot = book.now // SLOT
            if book.planner.seating.horizon == slot:
                self._start(book, slot, sightings)
            return self._sign_for(book, slot)

    def _sign_for(self, book: Book, slot: int) -> list[Exposure]:
        """Gives the slot's exposures that may be sent. The sheet can be newer than they are."""
        cleared, instruments = [], []
        for exposure in _open_exposures(book):
            sharing = book.equipment.sharing(exposure.instrument, slot)
            if exposure.slot == slot and not any(self._sheet.signed_out(name, slot) for name in sharing):
                cleared.append(exposure)
                instruments += sharing
        # Before the commit: a signature with no exposure is harmless, and the reverse is not.
        self._sheet.sign(instruments, slot)
        return cleared

    def _settle(self, book: Book, exposure: Exposure, good: bool) -> None:
        book.database.execute(
            "DELETE FROM open_exposures WHERE instrument = ? AND slot = ?",
            (exposure.instrument, exposure.slot),
        )
        _count(book, exposure, open=-1, good=good and file_frame(book, exposure))

    def _start(self, book: Book, slot: int, sightings: dict[str, Sighting]) -> None:
        in_doubt = {(exposure.instrument, exposure.boot) for exposure in _open_exposures(book)}
        ready = {
            name
            for name, seen in sightings.items()
            if seen.state != "busy" and (name, seen.boot) not in in_doubt
        }
        chosen = dispatch.choose(book.planner, ready)
        book.planner.advance(book.unspent_from.raise_to(slot + 1))
        for name, request in chosen.items():
            exposure = Exposure(name, slot, request, sightings[name].boot, sightings[name].ticket + 1)
            book.database.execute("INSERT INTO open_exposures VALUES (?, ?, ?, ?, ?)", astuple(exposure))
            _count(book, exposure, open=1, good=0)
