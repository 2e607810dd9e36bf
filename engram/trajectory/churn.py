"""Lines written and later removed, seen from the workspace, so that it is the same for every agent."""

import json
import os
import stat
import zlib
from collections import Counter
from pathlib import Path

from engram.files import walk

MAX_FILE_BYTES = 2**18
UNCOUNTED = {".git", "node_modules", ".venv", "venv", ".pytest_cache", ".mypy_cache"}


class Churn:
    """`record` is where it keeps the agent's own lines across a checkpoint."""

    def __init__(self, workspace: Path, record: Path) -> None:
        self._workspace = workspace
        self._record = record
        self._files: dict[str, tuple[tuple[int, int, int], list[int]]] = {}
        self._own = Counter[int](json.loads(record.read_bytes()) if record.exists() else [])
        self.changed = False  # whether any look has seen a change, since this was last cleared

    def skip(self) -> None:
        """Take in changes that are not the agent's."""
        self._difference()
        self.changed = False

    def look(self) -> tuple[int, int]:
        """Lines written, and lines of the agent's own removed, since the last look. A move is neither."""
        written, gone = self._difference()
        removed = gone & self._own
        self._own = self._own - removed + written
        return written.total(), removed.total()

    def save(self) -> None:
        self._record.write_text(json.dumps(list(self._own.elements())))

    def _difference(self) -> tuple[Counter[int], Counter[int]]:
        before, now = dict(self._files), {}
        new, old = Counter[int](), Counter[int]()
        for name, status in walk(self._workspace, skip=UNCOUNTED):
            if stat.S_ISDIR(status.st_mode):
                continue
            mark = (status.st_size, status.st_ctime_ns, status.st_ino)
            if name in before and before[name][0] == mark:
                now[name] = before.pop(name)
            else:
                now[name] = (mark, self._lines(name) if status.st_size <= MAX_FILE_BYTES else [])
                new.update(now[name][1])
                self.changed = True
        for _, lines in before.values():
            old.update(lines)
            self.changed = True
        self._files = now
        return new - old, old - new

    def _lines(self, name: str) -> list[int]:
        try:
            with open(
                os.open(self._workspace / name, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK), "rb"
            ) as file:
                content = file.read(MAX_FILE_BYTES) or b""
        except OSError:
            return []
        return (
            []
            if b"\0" in content
            else [zlib.crc32(line) for line in map(bytes.strip, content.splitlines()) if line]
        )
