"""Orders, their queues, and the arithmetic of an auction. Nothing here moves a balance."""

from bisect import insort
from collections.abc import Iterator
from itertools import groupby

from exchange.grammar import CASH, Reply


def whole_cents(ten_thousandths: int) -> int:
    return -(-ten_thousandths // 10_000)


class Market:
    def __init__(self, symbol: str) -> None:
        self.symbol = symbol
        self.queues: dict[bool, list[Order]] = {True: [], False: []}  # by whether they buy; best first
        self.maker = self.taker = self.last_price = 0
        self.in_call = False

    def enqueue(self, order: "Order") -> None:
        insort(self.queues[order.buys], order, key=lambda other: -other.price if order.buys else other.price)

    def levels(self, buys: bool) -> Iterator[tuple[int, list["Order"]]]:
        return (
            (price, list(orders)) for price, orders in groupby(self.queues[buys], lambda order: order.price)
        )

    def depth(self, buys: bool) -> list[tuple[int, int]]:
        return [(price, sum(order.left for order in orders)) for price, orders in self.levels(buys)]

    def auction_terms(self) -> tuple[int, int]:
        """The price and the volume."""
        bids, asks = dict(self.depth(True)), dict(self.depth(False))
        demand, supply = sum(bids.values()), 0
        merits = []
        for price in sorted(bids | asks):
            supply += asks.get(price, 0)
            merits.append((-min(demand, supply), abs(demand - supply), abs(price - self.last_price), price))
            demand -= bids.get(price, 0)
        best = min(merits, default=(0, 0, 0, 0))
        return best[3], -best[0]

    def allot(self, buys: bool, volume: int) -> dict["Order", int]:
        allotted = {}
        for _, orders in self.levels(buys):
            size = sum(order.left for order in orders)
            taken = min(size, volume)
            volume -= taken
            spare = taken - sum(taken * order.left // size for order in orders)
            for place, order in enumerate(orders):
                if share := taken * order.left // size + (place < spare):
                    allotted[order] = share
        return allotted


class Order:
    def __init__(self, account: str, market: Market, buys: bool, left: int, price: int) -> None:
        self.account, self.market, self.buys, self.left, self.price = account, market, buys, left, price
        self.maker, self.taker = market.maker, market.taker
        self.pays_with = (account, CASH if buys else market.symbol)
        self.filled = 0
        self.charges = 0  # exact, in ten-thousandths of a cent
        self.cancelled = False

    def lock_for(self, left: int, price: int) -> int:
        if not self.buys:
            return left
        worst = self.charges + left * price * max(self.maker, self.taker)
        return left * price + whole_cents(worst) - whole_cents(self.charges)

    @property
    def lock(self) -> int:
        return self.lock_for(self.left, self.price)

    def charge(self, value: int, rate: int) -> int:
        """The cents to collect now."""
        collected = whole_cents(self.charges)
        self.charges += value * rate
        return whole_cents(self.charges) - collected

    def reachable(self) -> list["Order"]:
        sign = 1 if self.buys else -1
        return [
            other for other in self.market.queues[not self.buys] if sign * (self.price - other.price) >= 0
        ]

    def status(self) -> Reply:
        state = "resting" if self.left else "cancelled" if self.cancelled else "filled"
        return {"state": state, "left": self.left, "filled": self.filled, "fee": whole_cents(self.charges)}
