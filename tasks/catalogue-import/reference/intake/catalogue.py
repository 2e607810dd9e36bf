"""One supplier's database. Changes wait in `staged`, where a NULL title is a removal."""

import json
import os
import sqlite3
from collections.abc import Iterator

from intake.verdicts import Item
from plumbing import data_dir

TALLY = """
    SELECT count(*) FILTER (WHERE s.title NOT NULL AND g.sku IS NULL),
           count(*) FILTER (WHERE (s.title, s.cents, s.stock) != (g.title, g.cents, g.stock)),
           count(*) FILTER (WHERE s.title IS NULL AND g.sku NOT NULL)
    FROM staged s LEFT JOIN goods g USING (sku)
"""


class Catalogue:
    """Holds the write lock from the start; what is not committed dies with the process."""

    def __init__(self, supplier: str) -> None:
        self._shop_file = data_dir() / "shop" / f"{supplier}.jsonl"
        self._store = sqlite3.connect(data_dir() / f"{supplier}.sqlite", timeout=86_400, isolation_level=None)
        self.sql = self._store.execute
        self.sql("BEGIN IMMEDIATE")
        if not self.edition:
            for table in ("goods", "staged"):
                self.sql(f"CREATE TABLE {table} (sku TEXT PRIMARY KEY, title TEXT, cents INT, stock INT)")
            self.sql("CREATE TABLE receipts (delivery TEXT PRIMARY KEY, content TEXT, answer TEXT, run INT)")

    def scalar(self, query: str) -> int:
        return int(self.sql(query).fetchone()[0] or 0)

    @property
    def edition(self) -> int:
        return self.scalar("PRAGMA user_version")

    def summary(self) -> dict[str, int]:
        return {"edition": self.edition, "items": self.scalar("SELECT count(*) FROM goods")}

    def listing(self) -> Iterator[str]:
        for row in self.sql("SELECT * FROM goods ORDER BY sku"):
            yield json.dumps(Item(*row)._asdict()) + "\n"

    def find(self, sku: str) -> Item | None:
        """As it would be with the staged changes."""
        for table in ("staged", "goods"):
            if row := self.sql(f"SELECT * FROM {table} WHERE sku = ?", (sku,)).fetchone():
                return Item(*row) if row[1] else None
        return None

    def stage(self, item: Item) -> None:
        self.sql("REPLACE INTO staged VALUES (?, ?, ?, ?)", item)

    def stage_first(self, item: Item) -> bool:
        return self.sql("INSERT OR IGNORE INTO staged VALUES (?, ?, ?, ?)", item).rowcount == 1

    def remove_the_rest(self) -> int:
        return self.sql("INSERT OR IGNORE INTO staged (sku) SELECT sku FROM goods").rowcount

    def merge(self) -> dict[str, int]:
        tally = dict(zip(("added", "changed", "removed"), self.sql(TALLY).fetchone(), strict=True))
        if any(tally.values()) or not self.edition:
            self.sql("DELETE FROM goods WHERE sku IN (SELECT sku FROM staged)")
            self.sql("INSERT INTO goods SELECT * FROM staged WHERE title NOT NULL")
            self.sql(f"PRAGMA user_version = {self.edition + 1}")
        self.sql("DELETE FROM staged")
        return {"edition": self.edition, **tally}

    def checkpoint(self) -> None:
        self.sql("COMMIT")
        self.sql("BEGIN IMMEDIATE")

    def refresh_shop(self) -> None:
        heading = json.dumps(self.summary()) + "\n"
        if self._shop_file.exists():
            with self._shop_file.open() as shown:
                if shown.readline() == heading:
                    return
        self._shop_file.parent.mkdir(exist_ok=True)
        upcoming = self._shop_file.with_suffix(".part")
        with upcoming.open("w") as out:
            out.write(heading)
            out.writelines(self.listing())
            out.flush()
            os.fsync(out)
        upcoming.replace(self._shop_file)
