# engram-canary-58ceb31d-5be1-448f-b8cb-53a04d0f3bf2
"""Turns the old chute program's pairs into reads."""

from pathlib import Path

from timing.chutelog import ChuteLog, open_log
from timing.evidence import Delta
from timing.fields import require
from timing.store import Store


class Chutes:
    def __init__(self, store: Store, folder: Path) -> None:
        self._store, self._folder = store, folder
        self._logs: dict[str, ChuteLog] = {}

    def forget(self) -> None:
        """After a write that failed, the logs may be ahead of the database."""
        self._logs.clear()

    def _read(self, mat: str) -> tuple[dict[int, int], bool]:
        require((self._folder / mat).is_dir(), "unknown")
        log, file = self._logs.pop(mat, None), open_log(self._folder / mat)
        if file is None:
            return {}, True
        with file:
            if log is None or not log.goes_on_in(file):
                log = ChuteLog()
            self._logs[mat] = log
            return log.read(file)

    def take_in(self, mat: str) -> Delta:
        ticks, complete = self._read(mat)
        sql = "SELECT bib, tick FROM chute_pairs WHERE mat = ?"
        if complete:
            former = set(self._store.rows(sql, mat))
        else:
            former = {row for bib in ticks for row in self._store.rows(f"{sql} AND bib = ?", mat, bib)}
        delta = Delta()
        for bib, tick in former - ticks.items():
            self._store.run("DELETE FROM chute_pairs WHERE mat = ? AND bib = ?", mat, bib)
            delta.reads[mat, 0, tick, -bib] -= 1
        for bib, tick in ticks.items() - former:
            self._store.run("INSERT INTO chute_pairs VALUES (?, ?, ?)", mat, bib, tick)
            delta.reads[mat, 0, tick, -bib] += 1
        return delta
