# engram-canary-ffd2e3b5-d94f-4f2b-a7fb-1b8d3c3934b0
"""One of Tallyman's folders, held under Tallyman's own lock."""

import fcntl
import itertools
import os
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from hustings import staging
from hustings.contests import Contest
from hustings.database import Database, in_folder
from hustings.history import Bookmark
from hustings.refusal import Refusal
from hustings.sheets import Roll, SheetReader, checksum
from hustings.views import View

UNREAD: Bookmark = (0, 0, "")


class Listing(NamedTuple):
    sheet: str
    length: int
    crc: int
    state: str


class Shelf:
    def __init__(self, db: Database, folder: str, contest: Contest) -> None:
        self._folder = folder
        self._roll = Roll(self._path("ROLL"), contest)
        self.index_path = self._path("INDEX")
        self.listed = self._read_index()
        rows = db.run("SELECT box, length, crc, above FROM bookmarks WHERE contest = ?", contest.id)
        self._bookmarks: dict[str, Bookmark] = {box: (length, crc, above) for box, length, crc, above in rows}
        taken = {listing.sheet for listing in self.listed.values()}
        names = (f"S{number:04}.DAT" for number in itertools.count(1))
        self._free_sheets = (name for name in names if name not in taken)

    def _path(self, name: str) -> str:
        return os.path.join(self._folder, name)

    def _read_index(self) -> dict[str, Listing]:
        # Tallyman moves the old index away before it moves the new one in, and may die between the two.
        path = self.index_path if os.path.exists(self.index_path) else self._path("INDEX.NEW")
        with open(path) as lines:
            return {
                box.lower(): Listing(sheet, int(length), int(crc, 16), state)
                for box, sheet, length, crc, state in map(str.split, lines)
            }

    @property
    def has_news(self) -> bool:
        read = {box: bookmark[:2] for box, bookmark in self._bookmarks.items()}
        return read != {box: (listing.length, listing.crc) for box, listing in self.listed.items()}

    def stage_news(self, view: View) -> dict[str, Bookmark | None]:
        """Stage what the clerks have done since the bookmarks, and give the bookmarks that move."""
        moved: dict[str, Bookmark | None] = {}
        for box in self._bookmarks.keys() - self.listed.keys():
            staging.take_out_the_rest(view, box)
            del self._bookmarks[box]
            moved[box] = None
        for box, listing in self.listed.items():
            bookmark = self._bookmarks.get(box)
            if bookmark is None or bookmark[:2] != (listing.length, listing.crc):
                moved[box] = self._bookmarks[box] = self._stage_sheet(view, box, bookmark or UNREAD)
        return moved

    def _stage_sheet(self, view: View, box: str, bookmark: Bookmark) -> Bookmark:
        listing = self.listed[box]
        start, crc, above = bookmark
        if not os.path.isfile(self._path(listing.sheet)):
            raise Refusal("damaged")
        with open(self._path(listing.sheet), "rb") as sheet:
            # Sheet names are reused, so only the running checksum shows that a sheet was merely added to.
            if start > listing.length or checksum(sheet, start, listing.length, crc) != listing.crc:
                start, crc, above = UNREAD
                if checksum(sheet, start, listing.length, crc) != listing.crc:
                    raise Refusal("damaged")
            reader = SheetReader(self._roll, above)
            staging.put(view.db, ((box, *entry) for entry in reader.entries(sheet, start, listing.length)))
        if start == 0:
            staging.take_out_the_rest(view, box)
        return listing.length, listing.crc, reader.above

    def append(self, box: str, entries: Iterable[tuple[int, str | None]]) -> Bookmark:
        """Write past a sheet's listed end. Tallyman sees none of it until the index is replaced."""
        listing = self.listed.get(box) or Listing(next(self._free_sheets), 0, 0, "OPEN")
        if listing.state == "SEALED":
            raise Refusal("sealed")
        length, crc, above = self._bookmarks.get(box, UNREAD)
        with open(self._path(listing.sheet), "ab") as sheet:
            if sheet.tell() < length:
                raise Refusal("damaged")
            if sheet.tell() > length:
                sheet.truncate(length)
            for serial, ranking in entries:
                line = self._roll.line(serial, ranking)
                sheet.write(line)
                length, crc = length + len(line), zlib.crc32(line, crc)
                above = above if ranking is None else ranking
            sheet.flush()
            os.fsync(sheet.fileno())
        self.listed[box] = listing._replace(length=length, crc=crc)
        return length, crc, above

    def write_index(self, path: str) -> None:
        with open(path, "w") as index:
            for box, (sheet, length, crc, state) in self.listed.items():
                index.write(f"{box.upper()} {sheet} {length} {crc:08X} {state}\n")
            index.flush()
            os.fsync(index.fileno())


@contextmanager
def held_shelf(db: Database, contest: Contest) -> Iterator[Shelf]:
    folder = in_folder("shelf", contest.name)
    if not os.path.isfile(os.path.join(folder, "ROLL")):
        raise Refusal("unknown")
    with open(os.path.join(folder, "LOCK"), "a") as lock:
        try:
            fcntl.lockf(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError:
            raise Refusal("busy") from None
        yield Shelf(db, folder, contest)
