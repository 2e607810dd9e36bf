"""A map from (kind, key, part) to JSON that forgets nothing.

user/name, token/digest, group/name, item/id, content/id, child/folder/name, grant/item/"to by",
link/id, secret/digest and imported/name.
"""

import json
import sqlite3
from typing import Any

LAYOUT = """
CREATE TABLE IF NOT EXISTS revision (number INTEGER PRIMARY KEY, made REAL NOT NULL);
CREATE INDEX IF NOT EXISTS revision_made ON revision (made);
CREATE TABLE IF NOT EXISTS fact (
    kind TEXT, key TEXT, part TEXT, since INTEGER, value TEXT, PRIMARY KEY (kind, key, part, since)
);
"""


class Facts:
    """The world at one revision and one moment. The first write begins the next revision."""

    def __init__(self, db: sqlite3.Connection, moment: float, revision: int | None = None) -> None:
        self._db, self.moment = db, moment
        latest = "SELECT number FROM revision WHERE made <= ? ORDER BY made DESC, number DESC LIMIT 1"
        self.revision: int = revision or (db.execute(latest, [moment]).fetchone() or [0])[0]
        self._writing = False

    def earlier(self, moment: float, revision: int | None = None) -> "Facts":
        return Facts(self._db, moment, revision)

    def _select(self, condition: str, *values: str) -> list[tuple[str, str, Any]]:
        rows = self._db.execute(
            "SELECT key, part, value, max(since) FROM fact "
            f"WHERE {condition} AND since <= ? GROUP BY key, part",
            [*values, self.revision],
        )
        return [(key, part, json.loads(value)) for key, part, value, _ in rows if value != "null"]

    def get(self, kind: str, key: str, part: str = "") -> Any:
        found = self._select("kind = ? AND key = ? AND part = ?", kind, key, part)
        return found[0][2] if found else None

    def parts(self, kind: str, key: str) -> dict[str, Any]:
        return {part: value for _, part, value in self._select("kind = ? AND key = ?", kind, key)}

    def every(self, kind: str) -> list[tuple[str, str, Any]]:
        return self._select("kind = ?", kind)

    def put(self, kind: str, key: str, value: Any, part: str = "") -> None:
        """None retracts the fact."""
        if not self._writing:
            self.revision = (
                self._db.execute("INSERT INTO revision VALUES (NULL, ?)", [self.moment]).lastrowid or 0
            )
            self._writing = True
        self._db.execute(
            "REPLACE INTO fact VALUES (?, ?, ?, ?, ?)", [kind, key, part, self.revision, json.dumps(value)]
        )
