# engram-canary-7b6f4396-369c-4638-814a-4e8ce5030789
"""Finds the largest set of deals that is in turn and sound.

It starts from all of them. A deal that does not draw on an account can only help it. So when an
account is harmed, no sound subset keeps the whole of its queue, and the last in that queue must go.
"""

import json
from collections import defaultdict

from quota.account import Account
from quota.books import Books
from quota.forms import Json
from quota.terms import Movement
from quota.transfers import handovers
from quota.trial import trials_of


class Deal:
    def __init__(self, books: Books, arrival: int, id: str, transfers: list[Json]) -> None:
        self.arrival = arrival
        self.id = id
        self.dropped = False
        self.movements: list[Movement] = []
        self.draws_on: set[Account] = set()
        for transfer in transfers:
            for giving, taking in handovers(transfer):
                self.movements += [giving, taking]
                if books.account_of(giving) is not books.account_of(taking):
                    self.draws_on.add(books.account_of(giving))


class Gridlock:
    def __init__(self, books: Books, deals: list[Deal]) -> None:
        self._books = books
        self._trials = trials_of(books, (movement for deal in deals for movement in deal.movements))
        self._suspects = set(self._trials)
        self._queues: dict[Account, list[Deal]] = defaultdict(list)
        for deal in deals:
            for account in deal.draws_on:
                self._queues[account].append(deal)

    def thin_out(self) -> None:
        while self._suspects:
            account = self._suspects.pop()
            while not self._trials[account].harmless():
                self._drop(self._queues[account][-1])

    def _drop(self, first: Deal) -> None:
        """Take the deal out, with all that queue behind it anywhere."""
        falling = [first]
        while falling:
            deal = falling.pop()
            if deal.dropped:
                continue
            deal.dropped = True
            for account in deal.draws_on:
                queue = self._queues[account]
                while queue and queue[-1].arrival >= deal.arrival:
                    falling.append(queue.pop())
            for movement in deal.movements:
                account = self._books.account_of(movement)
                if account in self._trials:
                    self._trials[account].add(movement.undone())
                    self._suspects.add(account)


def settle(books: Books, body: Json) -> Json:
    rows = books.db.execute(
        "SELECT arrival, id, transfers FROM deals WHERE state = 'waiting' ORDER BY arrival"
    ).fetchall()
    deals = [Deal(books, arrival, id, json.loads(transfers)) for arrival, id, transfers in rows]
    Gridlock(books, deals).thin_out()
    kept = [deal for deal in deals if not deal.dropped]
    books.post(movement for deal in kept for movement in deal.movements)
    books.db.executemany("UPDATE deals SET state = 'settled' WHERE id = ?", [(deal.id,) for deal in kept])
    return {"settled": [deal.id for deal in kept]}
