# engram-canary-7b6f4396-369c-4638-814a-4e8ce5030789
"""Reads TALLY's rows as its own `show` does."""

import re
import sqlite3

from quota.catches import Catch

COLUMNS = "SELECT docket, boat, species, hour, weight FROM dockets"
WEIGHT = re.compile(r"(?P<units>\d+)(,(?P<tenth>\d))?(?P<boxes>bx)?(?P<gutted>g)?")


class Dockets:
    def __init__(self, tally: sqlite3.Connection) -> None:
        self._tally = tally
        self._yields: dict[str, int] = {}

    def select(self, condition: str = "1", *values: str) -> dict[str, Catch | None]:
        rows = self._tally.execute(f"{COLUMNS} WHERE {condition}", values).fetchall()
        return {docket: self._catch(*fields) for docket, *fields in rows}

    def _catch(self, boat: str, species: str, hour: int, weight: str) -> Catch | None:
        owner = self._owner(boat, hour)
        if owner == "-":
            return None
        return Catch(owner, species.lower(), hour, self._kilos(species.lower(), weight))

    def _owner(self, boat: str, hour: int) -> str:
        """A trip from before the boat's first sale belongs to its first owner."""
        sales = "SELECT owner FROM owners WHERE boat = ?"
        row = (
            self._tally.execute(
                f"{sales} AND since <= ? ORDER BY since DESC LIMIT 1", (boat, hour)
            ).fetchone()
            or self._tally.execute(f"{sales} ORDER BY since LIMIT 1", (boat,)).fetchone()
        )
        return str(row[0]) if row else "-"

    def _kilos(self, stock: str, weight: str) -> int:
        parts = WEIGHT.fullmatch(weight)
        assert parts, "TALLY checks each weight that it takes"
        tenths = int(parts["units"]) * (400 if parts["boxes"] else 10) + int(parts["tenth"] or 0)
        # Halves go to the even kilo, as they do in TALLY.
        return round(tenths * (self._yield(stock) if parts["gutted"] else 1000) / 10000)

    def _yield(self, stock: str) -> int:
        if stock not in self._yields:
            row = self._tally.execute("SELECT permille FROM yields WHERE species = ?", (stock,)).fetchone()
            self._yields[stock] = (row and row[0]) or 1170
        return self._yields[stock]
