# engram-canary-0ee08769-f01f-4e38-9534-5dbecfcadfbf
"""The ledger on disk, kept so that one version of one item can be destroyed where it lies.

Rows are only added at the end of a table, and only replaced by texts of the same length. So SQLite has
no cause to move one and leave a copy behind, and the file never needs to be written anew.
"""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from registry.papers import Item

Receipts = dict[str, int]  # for each field of a card, the serial of the last amendment taken


class Strongroom:
    def __init__(self, path: Path) -> None:
        self._rows: dict[tuple[int, str], int] = {}
        self._last_row = 0
        self._db = sqlite3.connect(path, check_same_thread=False)
        self._db.execute("PRAGMA journal_mode = WAL")
        self._db.execute("PRAGMA secure_delete = ON")
        self._db.execute("CREATE TABLE IF NOT EXISTS batch (number INTEGER PRIMARY KEY, at, receipts)")
        self._db.execute("CREATE TABLE IF NOT EXISTS version (row INTEGER PRIMARY KEY, batch, item)")
        self.scour()  # the office may have been killed just before it did so

    def batches(self) -> Iterator[tuple[int, list[Item], Receipts]]:
        items: defaultdict[int, list[Item]] = defaultdict(list)
        for row, batch, text in self._db.execute("SELECT row, batch, item FROM version ORDER BY row"):
            self._last_row = row
            if item := json.loads(text):
                items[batch].append(item)
                self._rows[batch, item["id"]] = row
        for batch, at, receipts in self._db.execute("SELECT * FROM batch ORDER BY number").fetchall():
            yield at, items[batch], json.loads(receipts)

    def deposit(self, batch: int, at: int, items: list[Item], receipts: Receipts) -> None:
        numbered = list(enumerate(items, self._last_row + 1))
        with self._db:
            self._db.execute("INSERT INTO batch VALUES (?, ?, ?)", (batch, at, json.dumps(receipts)))
            rows = [(row, batch, json.dumps(item)) for row, item in numbered]
            self._db.executemany("INSERT INTO version VALUES (?, ?, ?)", rows)
        self._last_row += len(items)
        self._rows.update({(batch, item["id"]): row for row, item in numbered})

    def overwrite(self, versions: dict[tuple[int, str], Item | None]) -> None:
        """Each is named by its batch and id, and is no longer than it was."""
        rows = [(json.dumps(item), self._rows[key]) for key, item in versions.items()]
        with self._db:
            self._db.executemany(
                "UPDATE version SET item = printf('%-*s', length(item), ?) WHERE row = ?", rows
            )
        for key, item in versions.items():
            if item is None:
                del self._rows[key]

    def scour(self) -> None:
        """Old pages stay in the file until the log is copied over them, and in the log until it is cut."""
        self._db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()
