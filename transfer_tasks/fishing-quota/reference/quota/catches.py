# engram-canary-7b6f4396-369c-4638-814a-4e8ce5030789
"""Landings that others keep and may revise: standing slips, and the auction's dockets."""

from typing import Literal, NamedTuple

from quota.books import Books
from quota.terms import Movement


class Catch(NamedTuple):
    holder: str
    stock: str
    hour: int
    kg: int

    def movement(self) -> Movement:
        return Movement(self.holder, self.hour, self.stock, "landed", self.kg)

    def can_be_booked(self, books: Books) -> bool:
        return bool(books.find_holder(self.holder) and books.find_stock(self.stock))


def revise(books: Books, source: str, revised: dict[str, Catch | None]) -> None:
    """Put each catch in the place of whatever its reference stood for."""
    movements = []
    for reference, catch in revised.items():
        key = (source, reference)
        row = books.db.execute(
            "SELECT holder, stock, hour, kg, booked FROM catches WHERE source = ? AND reference = ?", key
        ).fetchone()
        old = Catch(*row[:4]) if row else None
        if old == catch:
            continue
        if old and row[4]:
            movements.append(old.movement().undone())
        if catch is None:
            books.db.execute("DELETE FROM catches WHERE source = ? AND reference = ?", key)
            continue
        booked = catch.can_be_booked(books)
        books.db.execute("REPLACE INTO catches VALUES (?, ?, ?, ?, ?, ?, ?)", (*key, *catch, booked))
        if booked:
            movements.append(catch.movement())
    books.post(movements)


def references(books: Books, source: str) -> list[str]:
    return [row[0] for row in books.db.execute("SELECT reference FROM catches WHERE source = ?", (source,))]


def release(books: Books, column: Literal["holder", "stock"], id: str) -> None:
    """Book what was only waiting for this name to be registered."""
    parked = books.db.execute(
        f"SELECT source, reference, holder, stock, hour, kg FROM catches WHERE {column} = ? AND NOT booked",
        (id,),
    ).fetchall()
    for row in parked:
        if (catch := Catch(*row[2:])).can_be_booked(books):
            books.post([catch.movement()])
            books.db.execute("UPDATE catches SET booked = 1 WHERE source = ? AND reference = ?", row[:2])
