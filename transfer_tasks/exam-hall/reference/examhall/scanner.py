# engram-canary-b8f4667f-556c-4222-9814-94a8d32f69b2
"""The files of the old scanner program, for one exam."""

import contextlib
import fcntl
import io
import os
import zlib
from collections.abc import Iterator
from datetime import datetime, tzinfo
from pathlib import Path
from typing import BinaryIO

from examhall.exams import Exam, Sheet
from examhall.pile import Pile
from examhall.refusals import Invalid, Unknown


def zone_named(name: str) -> tzinfo:
    from zoneinfo import ZoneInfo  # slow to import, and most halls have no paper

    try:
        return ZoneInfo(name)
    except (KeyError, ValueError, OSError) as error:
        raise Invalid(name) from error


def _instant(wall_time: str, zone: tzinfo) -> int:
    year, month, day, hour, minute = (int(wall_time[at : at + 2]) for at in range(0, 10, 2))
    return int(datetime(2000 + year, month, day, hour, minute, tzinfo=zone).timestamp()) * 1000


class Scanner:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._zone: tzinfo | None = None
        self._forget()

    def _forget(self) -> None:
        self._pile = Pile()
        self._check = 0
        self._last_line = b""  # the last that was sound
        self._last_offset = 0
        self._from_scratch = True

    @contextlib.contextmanager
    def locked(self) -> Iterator[None]:
        """Keeps out the old program, and the hall's other threads."""
        if not self._folder.is_dir():
            raise Unknown(self._folder.name)
        with (self._folder / "LOCK").open("a") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            yield

    def _open(self) -> BinaryIO:
        # A tidy that was cut short may have left only its new file.
        for name in ("SHEETS.DAT", "SHEETS.NEW"):
            with contextlib.suppress(FileNotFoundError):
                return (self._folder / name).open("rb")
        return io.BytesIO()

    def catch_up(self, zone: tzinfo) -> None:
        with self._open() as file:
            # Each line's check covers all sound lines before it, so finding the last one in its place
            # vouches for the rest. One with no ending is lost if the next command is glued onto it.
            file.seek(self._last_offset)
            intact = self._last_line.endswith(b"\n") and file.readline() == self._last_line
            if not intact or zone != self._zone:
                self._forget()
                file.seek(0)
            self._zone = zone
            offset = file.tell()
            for line in file:
                command, _, written = line.rpartition(b"|")
                check = zlib.crc32(command, self._check)
                if command and written.rstrip(b"\r\n") == b"%08x" % check:
                    self._pile.obey(command.decode())
                    self._check, self._last_line, self._last_offset = check, line, offset
                offset += len(line)

    def differences(self, exam: Exam) -> dict[str, Sheet | None]:
        assert self._zone is not None
        names = self._pile.changed.union(exam.sheets if self._from_scratch else ())
        found = {}
        for name in names:
            listed = self._pile.listed(name)
            sheet = Sheet(_instant(listed.wall_time, self._zone), listed.letters) if listed else None
            if sheet != exam.sheets.get(name):
                found[name] = sheet
        return found

    def taken_in(self) -> None:
        self._pile.changed = set()
        self._from_scratch = False

    def write_slips(self, results: list[tuple[str, int, int]]) -> None:
        # The old program bisects on names padded on the left, and keeps scores in nines' complement.
        records = sorted(f"{name:>12}{score % (10**10 - 1):010}{rank:06X}" for name, score, rank in results)
        content = "".join(records).encode()
        draft = self._folder / "MARKS.TMP"
        with draft.open("wb") as file:
            file.write(content + zlib.adler32(content).to_bytes(4, "little"))
            file.flush()
            os.fsync(file.fileno())
        draft.replace(self._folder / "MARKS.DAT")


def results_on_paper(exam: Exam) -> list[tuple[str, int, int]]:
    table = exam.table.now
    scripts = {name: exam.scripts[name].now for name in exam.sheets if name in exam.scripts}
    return [
        (name, table.base + script.points, table.rank(script.points))
        for name, script in scripts.items()
        if not script.banned
    ]
