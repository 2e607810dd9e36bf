"""Balances and matching."""

from collections import Counter

from exchange.grammar import CASH, Reject, Reply
from exchange.market import Market, Order


class Engine:
    def __init__(self) -> None:
        self.markets: dict[str, Market] = {}
        self.orders: dict[tuple[str, str], Order] = {}
        self.owned = Counter[tuple[str, str]]()  # by account and asset
        self.locked = Counter[tuple[str, str]]()
        self.trades: list[Reply] = []

    def market(self, symbol: str) -> Market:
        if symbol not in self.markets:
            raise Reject("no-market")
        return self.markets[symbol]

    def order(self, account: str, ref: str, resting: bool = False) -> Order:
        order = self.orders.get((account, ref))
        if order is None or (resting and not order.left):
            raise Reject("too-late" if order else "no-order")
        return order

    def afford(self, holding: tuple[str, str], amount: int) -> None:
        if amount > self.owned[holding] - self.locked[holding]:
            raise Reject("funds")

    def open_market(self, symbol: str) -> None:
        if symbol == CASH or symbol in self.markets:
            raise Reject("exists")
        self.markets[symbol] = Market(symbol)

    def set_fees(self, symbol: str, maker: int, taker: int) -> None:
        market = self.market(symbol)
        market.maker, market.taker = maker, taker

    def pay(self, sign: int, account: str, asset: str, amount: int) -> None:
        if asset != CASH:
            self.market(asset)
        self.afford((account, asset), -sign * amount)
        self.owned[account, asset] += sign * amount

    def balance(self, account: str) -> Reply:
        assets = {}
        for asset in (CASH, *self.markets):
            locked = self.locked[account, asset]
            assets[asset] = {"free": self.owned[account, asset] - locked, "locked": locked}
        return {"assets": assets}

    def book(self, symbol: str) -> Reply:
        market = self.market(symbol)
        return {
            "bids": market.depth(True),
            "asks": market.depth(False),
            "phase": "call" if market.in_call else "open",
        }

    def admit(self, ref: str, order: Order) -> None:
        self.orders[order.account, ref] = order
        self.locked[order.pays_with] += order.lock
        order.market.enqueue(order)

    def place(
        self, buys: bool, account: str, ref: str, symbol: str, size: int, price: int, style: str = ""
    ) -> Reply:
        order = Order(account, self.market(symbol), buys, size, price)
        if (account, ref) in self.orders:
            raise Reject("ref-used")
        if style and order.market.in_call:
            raise Reject("wrong-phase")
        self.afford(order.pays_with, order.lock)
        self.admit(ref, order)
        killed = (
            style == "FOK"
            and sum(other.left for other in order.reachable() if other.account != account) < size
        )
        trades = [] if killed else self.match(order)
        if style and order.left:
            self.withdraw(order)
        return order.status() | {"trades": trades}

    def amend(self, account: str, ref: str, left: int, price: int) -> Reply:
        order = self.order(account, ref, resting=True)
        extra = order.lock_for(left, price) - order.lock
        self.afford(order.pays_with, extra)
        self.locked[order.pays_with] += extra
        keeps_place = price == order.price and left <= order.left
        order.left, order.price = left, price
        if not keeps_place:
            order.market.queues[order.buys].remove(order)
            order.market.enqueue(order)
        trades = self.match(order)
        return order.status() | {"trades": trades}

    def withdraw(self, order: Order) -> Reply:
        self.locked[order.pays_with] -= order.lock
        order.left, order.cancelled = 0, True
        order.market.queues[order.buys].remove(order)
        return order.status()

    def match(self, incoming: Order) -> list[Reply]:
        trades = []
        for resting in [] if incoming.market.in_call else incoming.reachable():
            if not incoming.left:
                break
            if resting.account == incoming.account:
                self.withdraw(resting)
            else:
                rates = {incoming: incoming.taker, resting: resting.maker}
                trades.append(self.trade(rates, min(incoming.left, resting.left), resting.price))
        return trades

    def trade(self, rates: dict[Order, int], quantity: int, price: int) -> Reply:
        seller, buyer = sorted(rates, key=lambda order: order.buys)
        market, value = buyer.market, quantity * price
        for order, sign in ((buyer, 1), (seller, -1)):
            self.locked[order.pays_with] -= order.lock
            fee = order.charge(value, rates[order])
            order.left -= quantity
            order.filled += quantity
            self.locked[order.pays_with] += order.lock
            self.owned[order.account, market.symbol] += sign * quantity
            self.owned[order.account, CASH] -= sign * value + fee
            self.owned["house", CASH] += fee
            if not order.left:
                market.queues[order.buys].remove(order)
        market.last_price = price
        # In the order of the tape's columns.
        terms = {"n": len(self.trades) + 1, "symbol": market.symbol, "quantity": quantity, "price": price}
        self.trades.append(terms | {"buyer": buyer.account, "seller": seller.account})
        return self.trades[-1]

    def set_phase(self, symbol: str, in_call: bool = True) -> None:
        if self.market(symbol).in_call == in_call:
            raise Reject("wrong-phase")
        self.markets[symbol].in_call = in_call

    def uncross(self, symbol: str) -> Reply:
        self.set_phase(symbol, in_call=False)
        market, trades = self.markets[symbol], []
        price, volume = market.auction_terms()
        sides = [market.allot(True, volume), market.allot(False, volume)]
        while all(sides):
            heads = {next(iter(side)): side for side in sides}
            quantity = min(side[order] for order, side in heads.items())
            trades.append(self.trade({order: order.maker for order in heads}, quantity, price))
            for order, side in heads.items():
                side[order] -= quantity
                if not side[order]:
                    del side[order]
        return {"price": price if volume else None, "volume": volume, "trades": trades}
