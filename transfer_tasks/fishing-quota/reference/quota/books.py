# engram-canary-7b6f4396-369c-4638-814a-4e8ce5030789
"""The books as one transaction sees them."""

import json
import sqlite3
from collections.abc import Iterable

from quota.account import Account
from quota.forms import Refusal, name
from quota.terms import Holder, Movement, Stock


class Books:
    """Nothing is kept from one transaction to the next, so copies cannot fall out of step."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self.db = db
        self._stocks: dict[str, Stock] = {}
        self._holders: dict[str, Holder] = {}
        self._accounts: dict[tuple[str, str], Account] = {}

    def find_stock(self, id: str) -> Stock | None:
        if id not in self._stocks:
            row = self.db.execute("SELECT length, carry, rules FROM stocks WHERE id = ?", (id,)).fetchone()
            if row is None:
                return None
            self._stocks[id] = Stock(id, row[0], row[1], json.loads(row[2]))
        return self._stocks[id]

    def find_holder(self, id: str) -> Holder | None:
        if id not in self._holders:
            row = self.db.execute("SELECT periods FROM holders WHERE id = ?", (id,)).fetchone()
            if row is None:
                return None
            self._holders[id] = Holder(id, json.loads(row[0]))
        return self._holders[id]

    def stock(self, value: object) -> Stock:
        if found := self.find_stock(name(value)):
            return found
        raise Refusal("unknown")

    def holder(self, value: object) -> Holder:
        if found := self.find_holder(name(value)):
            return found
        raise Refusal("unknown")

    def account(self, holder: str, stock: str) -> Account:
        if (holder, stock) not in self._accounts:
            self._accounts[holder, stock] = Account(self.db, holder, self.stock(stock))
        return self._accounts[holder, stock]

    def account_of(self, movement: Movement) -> Account:
        holder = self._holders.get(movement.holder) or self.holder(movement.holder)
        return self.account(holder.booked_to(movement.hour), movement.stock)

    def post(self, movements: Iterable[Movement]) -> None:
        """Book the movements, and keep them by name in case their holder changes pools."""
        listed = list(movements)
        for movement in listed:
            self.account_of(movement).post(movement)
        self.db.executemany(
            "INSERT INTO named VALUES (?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET kg = kg + excluded.kg", listed
        )

    def save(self) -> None:
        for account in self._accounts.values():
            account.save()
