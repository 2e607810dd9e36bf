# engram-canary-2226475b-49ae-4a31-bfe3-36c2779d5fb8
"""Follows the sheet that signup.py keeps, reading only what was added, and signs it for the queue."""

import fcntl
import heapq
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from dome.signatures import (
    EVERY_INSTRUMENT,
    QUEUE,
    Signature,
    day_number,
    queue_record,
    read_signature,
    short_name,
)
from dome.slots import FOREVER, Span
from dome.spans import SpanIndex

EVERYTHING = (0, FOREVER)


class Sheet:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._path = folder / "sheet.txt"
        self._changed: list[Span] = []
        self._begin(b"", 0)

    def _begin(self, heading: bytes, offset: int) -> None:
        self._heading = heading
        self._offset = offset
        self._read_up_to = len(heading)
        self._last_reference = 0
        self._signatures: dict[int, Signature] = {}
        self._renamed: dict[str, str] = {}
        self._fading: list[tuple[int, int]] = []
        self._taken: defaultdict[str, SpanIndex[int]] = defaultdict(SpanIndex)
        self._listed: dict[int, tuple[str, list[Span]]] = {}
        self._ours: set[tuple[str, Span]] = set()

    def catch_up(self, now: int) -> list[Span]:
        """The slots in which something may have changed."""
        for words in self._new_records():
            self._replay(words, now)
        while self._fading and self._fading[0][0] <= now:
            self._list(heapq.heappop(self._fading)[1], now)
        changed, self._changed = self._changed, []
        return [EVERYTHING] if EVERYTHING in changed else changed

    def _new_records(self) -> list[list[str]]:
        try:
            with self._path.open("rb") as sheet:
                heading = sheet.readline().rstrip(b"\n")
                # Tidying makes a new edition, which neither size nor inode is sure to show.
                if heading != self._heading:
                    clock = heading.split()[4].decode()
                    seconds = int(clock[1:3]) * 3600 + int(clock[3:]) * 60
                    self._begin(heading, -seconds if clock[0] == "-" else seconds)
                    self._changed.append(EVERYTHING)
                sheet.seek(self._read_up_to)
                added = sheet.read()
        except FileNotFoundError:
            return []
        whole = added[: added.rfind(b";") + 1]  # the rest may still be being written
        self._read_up_to += len(whole)
        return [line.split()[:-1] for line in whole.decode("latin-1").split("\n") if line.endswith(" ;")]

    def _replay(self, words: list[str], now: int) -> None:
        verb = words[0]
        if verb == "same":
            old, new = self._current_name(words[1]), self._current_name(words[2])
            if old != new:
                self._renamed[old] = new
                for reference in [key for key, (name, _) in self._listed.items() if name == old]:
                    self._list(reference, now)
                self._changed.append(EVERYTHING)
            return
        reference = int(words[1])
        self._last_reference = max(reference, self._last_reference)
        if verb in ("book", "pencil", "res"):
            signature = self._signatures[reference] = read_signature(verb, words[2:])
            if signature.fades is not None:
                heapq.heappush(self._fading, (signature.fades, reference))
        elif reference not in self._signatures:
            return
        elif verb == "drop":
            del self._signatures[reference]
        elif verb == "ink":
            self._signatures[reference].fades = None
        elif verb == "move":
            self._signatures[reference].day = day_number(words[2])
        elif verb == "skip":
            self._signatures[reference].skipped.add(day_number(words[2]))
        self._list(reference, now)

    def _list(self, reference: int, now: int) -> None:
        """Bring the index into line with one signature."""
        name, spans = self._listed.pop(reference, ("", []))
        for span in spans:
            self._taken[name].remove(span, reference)
        self._changed += spans
        signature = self._signatures.get(reference)
        if signature is None:
            return
        if signature.who == QUEUE:
            self._ours.update((signature.instrument, span) for span in signature.spans(self._offset))
        elif signature.fades is None or now < signature.fades:
            name, spans = self._current_name(signature.instrument), signature.spans(self._offset)
            self._listed[reference] = name, spans
            for span in spans:
                self._taken[name].add(span, reference)
            self._changed += spans

    def _current_name(self, name: str) -> str:
        name = short_name(name)
        while name in self._renamed:
            name = self._renamed[name]
        return name

    def signed_out(self, instrument: str, slot: int) -> bool:
        if not self._listed:
            return False
        own = self._current_name(instrument)
        names = list(self._taken) if own == EVERY_INSTRUMENT else [own, EVERY_INSTRUMENT]
        return any(any(self._taken[name].overlapping(slot, slot + 1)) for name in names)

    @contextmanager
    def locked(self) -> Iterator[None]:
        if not self._folder.is_dir():
            yield
            return
        with (self._folder / "sheet.lock").open("a") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            yield

    def sign(self, instruments: list[str], slot: int) -> None:
        """Call it under the lock, having caught up under the lock."""
        unsigned = [name for name in instruments if (short_name(name), (slot, slot + 1)) not in self._ours]
        if self._heading and unsigned:
            numbered = enumerate(unsigned, self._last_reference + 1)
            with self._path.open("a", encoding="latin-1") as sheet:
                sheet.write(
                    "".join(queue_record(number, name, slot, self._offset) for number, name in numbered)
                )
