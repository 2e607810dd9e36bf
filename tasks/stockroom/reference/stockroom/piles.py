"""Units and pence live in piles. Once received, they only ever move from one pile of a lot to another."""

from dataclasses import dataclass
from sqlite3 import Connection

from stockroom.forms import require

# Any other pile is numbered like the order that it went out with. This is also the order of R5.7.
SHELF, LOST = 0, 2**62


def split(pence: int, weights: list[int]) -> list[int]:
    total = sum(weights)
    shares = [pence * weight // total for weight in weights]
    by_fraction = sorted(range(len(weights)), key=lambda at: -(pence * weights[at] % total))
    for at in by_fraction[: pence - sum(shares)]:
        shares[at] += 1
    return shares


@dataclass
class Lot:
    db: Connection
    number: int

    @classmethod
    def called(cls, db: Connection, sku: str, code: str) -> "Lot":
        match = db.execute("select number from lots where sku = ? and code = ?", (sku, code)).fetchone()
        require(match, "unknown")
        return cls(db, match[0])

    def pile(self, place: int) -> tuple[int, int]:
        query = "select units, pence from piles where lot = ? and place = ?"
        return self.db.execute(query, (self.number, place)).fetchone() or (0, 0)

    def add(self, place: int, units: int, pence: int) -> None:
        had, worth = self.pile(place)
        self.db.execute(
            "replace into piles values (?, ?, ?, ?)", (self.number, place, had + units, worth + pence)
        )

    def move(self, units: int, source: int, target: int) -> int:
        had, worth = self.pile(source)
        require(units <= had, "too_many")
        pence = worth * units // had if units else 0
        self.add(source, -units, -pence)
        self.add(target, units, pence)
        return pence

    def spread(self, pence: int) -> None:
        query = "select place, units from piles where lot = ? order by place"
        units = dict(self.db.execute(query, (self.number,)))
        for place, share in zip(units, split(pence, list(units.values())), strict=True):
            self.add(place, 0, share)

    def traffic(self) -> int:
        """Units ever put on the shelf less those taken off: the shelf as if nobody had counted it."""
        (corrected,) = self.db.execute(
            "select total(change) from counts where lot = ?", (self.number,)
        ).fetchone()
        return self.pile(SHELF)[0] - int(corrected)

    def correct(self, change: int) -> None:
        if change < 0:
            self.move(-change, SHELF, LOST)
            return
        recovered = min(change, self.pile(LOST)[0])
        self.move(recovered, LOST, SHELF)
        self.add(SHELF, change - recovered, 0)
        self.db.execute(
            "update lots set found = found + ? where number = ?", (change - recovered, self.number)
        )
