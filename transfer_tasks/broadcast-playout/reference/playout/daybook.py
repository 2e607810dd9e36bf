# engram-canary-6c70618b-d585-46d3-8290-908c905676c0
"""One day's LOGBOOK file: a header, and records that are chained in order of play."""

from pathlib import Path

from playout.fields import require
from playout.records import (
    FIRST_SLOT,
    HOUSE,
    LAST_NUMBER,
    LINK,
    NUMBER,
    SIZE,
    SLOTS_USED,
    STRUCK,
    Meaning,
    Record,
    checksum,
)

MAGIC = b"LOGBOOK4"
EMPTY = Record.blank(MAGIC + b"0" * 15).sealed() + b"\x1a"
HOUSE_ABOVE_THE_TOP = "SLATE"
SLOT_DIGITS = 5


def finish_journal(path: Path) -> None:
    """Do what LOGBOOK would on opening the day. Left there, its journal would be replayed over our file."""
    journal = path.with_suffix(".JNL")
    if not journal.exists():
        return
    content = journal.read_bytes()
    writes, ending = content[:-5], content[-5:]
    if ending == b"FIN" + checksum(writes) and path.exists():
        with path.open("r+b") as file:
            for offset in range(0, len(writes), SLOT_DIGITS + SIZE):
                file.seek(int(writes[offset : offset + SLOT_DIGITS]) * SIZE)
                file.write(writes[offset + SLOT_DIGITS : offset + SLOT_DIGITS + SIZE])
    journal.unlink()


class DayBook:
    def __init__(self, raw: bytes) -> None:
        self._raw = raw
        self._header = Record(raw[:SIZE])
        require(raw.startswith(MAGIC), "damaged")
        self._records: dict[int, Record] = {}  # by slot, in order of play
        slot = self._header.integer(FIRST_SLOT)
        while slot:
            require(slot not in self._records and slot <= self._header.integer(SLOTS_USED), "damaged")
            self._records[slot] = Record(raw[slot * SIZE : (slot + 1) * SIZE])
            slot = self._records[slot].integer(LINK)
        self._slots = {record.integer(NUMBER): slot for slot, record in self._records.items()}

    def __contains__(self, number: int) -> bool:
        return number in self._slots

    def _houses(self) -> dict[int, str]:
        """A ditto repeats the line above, even a struck one, but looks past memos."""
        houses, above = {}, HOUSE_ABOVE_THE_TOP
        for slot, record in self._records.items():
            if not record.is_memo:
                above = houses[slot] = record.house(above)
        return houses

    def listing(self) -> dict[int, Meaning]:
        houses = self._houses()
        return {
            record.integer(NUMBER): record.meaning(houses[slot])
            for slot, record in self._records.items()
            if record.is_listed
        }

    def new_line(self) -> int:
        """The number of a blank line, for `rewrite` to fill and place."""
        slot, number = self._header.integer(SLOTS_USED) + 1, self._header.integer(LAST_NUMBER) + 1
        self._header.set_integer(SLOTS_USED, slot)
        self._header.set_integer(LAST_NUMBER, number)
        self._records[slot], self._slots[number] = Record.blank(), slot
        self._records[slot].set_integer(NUMBER, number)
        return number

    def rewrite(self, wanted: dict[int, Meaning]) -> None:
        """Make the file list these lines, in this order."""
        houses = self._houses()
        leaders = {self._slots[number]: meaning for number, meaning in wanted.items()}
        followers: dict[int, list[int]] = {slot: [] for slot in (0, *leaders)}
        leader = 0
        for slot, record in self._records.items():
            if slot in leaders:
                leader = slot
                record.amend(leaders[slot])
                houses[slot] = leaders[slot].media
            else:
                followers[leader].append(slot)
                if record.is_listed:
                    record.set_text(STRUCK, "*")
        order = [slot for leader, train in followers.items() for slot in (leader, *train)][1:]
        self._records = {slot: self._records[slot] for slot in order}
        self._relink()
        self._spell_out(houses)

    def _relink(self) -> None:
        previous, column = self._header, FIRST_SLOT
        for slot, record in self._records.items():
            previous.set_integer(column, slot)
            previous, column = record, LINK
        previous.set_integer(column, 0)

    def _spell_out(self, houses: dict[int, str]) -> None:
        above = HOUSE_ABOVE_THE_TOP
        for slot, record in self._records.items():
            if slot in houses:
                if record.house(above) != houses[slot]:
                    record.set_text(HOUSE, houses[slot])
                above = houses[slot]

    def to_bytes(self) -> bytes:
        content = bytearray(self._raw)
        for slot, record in sorted({0: self._header, **self._records}.items()):
            content.extend(bytes(max(0, slot * SIZE - len(content))))
            content[slot * SIZE : (slot + 1) * SIZE] = record.sealed()
        return bytes(content)
