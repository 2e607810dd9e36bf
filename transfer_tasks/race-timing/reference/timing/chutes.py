# engram-canary-58ceb31d-5be1-448f-b8cb-53a04d0f3bf2
"""Turns the old chute program's pairs into reads."""

from pathlib import Path

from timing.chutelog import ChuteLog, open_log
from timing.evidence import Delta
from timing.fields import require
from timing.pairings import BLANK, Pairings
from timing.store import Store


class Chutes:
    def __init__(self, store: Store, folder: Path) -> None:
        self._store, self._folder, self._pairings = store, folder, Pairings(store)
        self._logs: dict[str, tuple[ChuteLog, str]] = {}  # with the list as far as it was read

    def forget(self) -> None:
        """After a write that failed, the logs may be ahead of the database."""
        self._logs.clear()

    def _read(self, mat: str) -> str:
        require((self._folder / mat).is_dir(), "unknown")
        (log, pairs), file = self._logs.pop(mat, (None, BLANK)), open_log(self._folder / mat)
        if file is None:
            return BLANK
        with file:
            if log is None or not log.goes_on_in(file):
                log = ChuteLog()
            ticks, complete = log.read(file)
        pairs = self._pairings.extended(BLANK if complete else pairs, ticks)
        self._logs[mat] = log, pairs
        return pairs

    def in_use(self, mat: str) -> str:
        return self._store.value("SELECT pairs FROM chutes WHERE mat = ?", mat) or BLANK

    def use(self, mat: str, pairs: str) -> Delta:
        delta = Delta()
        for bib, tick, step in self._pairings.difference(self.in_use(mat), pairs):
            delta.reads[mat, 0, tick, -bib] += step
        self._store.run("INSERT OR REPLACE INTO chutes VALUES (?, ?)", mat, pairs)
        return delta

    def take_in(self, mat: str) -> Delta:
        return self.use(mat, self._read(mat))
