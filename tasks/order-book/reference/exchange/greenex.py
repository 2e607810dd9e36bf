"""Greenex's audit log."""

from collections import Counter
from functools import reduce
from itertools import count
from operator import xor
from typing import Any

from exchange.engine import Engine
from exchange.grammar import CASH, Reject, Reply
from exchange.market import Market, Order

Event = list[Any]


def cents(euros: str) -> int:
    whole, _, fraction = euros.replace(",", ".").partition(".")
    return int(whole + fraction.ljust(2, "0"))


def meaning(cells: list[str]) -> Event:
    match cells:
        case ["DEP", account, "EUR", amount]:
            return ["DEP", account.lower(), CASH, cents(amount)]
        case ["DEP", account, symbol, amount]:
            return ["DEP", account.lower(), symbol, int(amount)]
        case ["ORD", key, account, side, symbol, quantity, price]:
            return ["ORD", int(key), account.lower(), side == "B", symbol, int(quantity), cents(price)]
        case ["EXE", buy, sell, quantity, price]:
            return ["EXE", int(buy), int(sell), int(quantity), cents(price)]
        case ["DEL", key]:
            return ["DEL", int(key)]
        case ["END"]:
            return ["END"]
    raise ValueError(cells)


def read_events(file: str) -> list[Event]:
    events: dict[int, Event] = {}
    disputed = []
    try:
        with open(file, "rb") as log:
            for line in log:
                text, star, checksum = line.removesuffix(b"\n").removesuffix(b"\r").rpartition(b"*")
                if text and star and checksum.upper() == b"%02X" % reduce(xor, text):
                    number, *cells = (cell.strip() for cell in text.decode().upper().split(";"))
                    if events.setdefault(int(number), event := meaning(cells)) != event:
                        disputed.append(int(number))
    except OSError:
        raise Reject("no-file") from None
    except ValueError:
        raise Reject("unsound") from None
    if disputed:
        raise Reject("conflict", min(disputed))
    absent = next(number for number in count(1) if number not in events)
    if events.get(absent - 1) != ["END"]:
        raise Reject("gap", absent)
    return [events[number] for number in range(1, absent)]


class Outcome:
    """Where the log leaves things, worked out apart from the engine."""

    def __init__(self, events: list[Event]) -> None:
        self.markets: dict[str, Market] = {}
        self.orders: dict[int, Order] = {}
        self.owned = Counter[tuple[str, str]]()
        for event in events:
            self.follow(event)
        self.resting = {f"old-{key}": order for key, order in self.orders.items() if order.left}
        free = self.owned.copy()
        for order in self.resting.values():
            free[order.pays_with] -= order.lock
        if any(amount < 0 for amount in free.values()):
            raise Reject("unsound")

    def placed(self, key: int, at_least: int = 0) -> Order:
        if key not in self.orders or self.orders[key].left < at_least:
            raise Reject("unsound")
        return self.orders[key]

    def follow(self, event: Event) -> None:
        match event:
            case ["DEP", account, asset, amount]:
                self.owned[account, asset] += amount
                if asset != CASH:
                    self.markets.setdefault(asset, Market(asset))
            case ["ORD", key, account, buys, symbol, quantity, price]:
                market = self.markets.setdefault(symbol, Market(symbol))
                self.orders[key] = Order(account, market, buys, quantity, price)
            case ["EXE", buy, sell, quantity, price]:
                for key, bought in ((buy, quantity), (sell, -quantity)):
                    order = self.placed(key, quantity)
                    order.left -= quantity
                    order.filled += quantity
                    self.owned.update(
                        {(order.account, order.market.symbol): bought, (order.account, CASH): -bought * price}
                    )
            case ["DEL", key]:
                self.placed(key).left = 0


def take_over(engine: Engine, events: list[Event]) -> Reply:
    outcome = Outcome(events)
    if outcome.markets.keys() & {CASH, *engine.markets}:
        raise Reject("exists")
    if any((order.account, ref) in engine.orders for ref, order in outcome.resting.items()):
        raise Reject("ref-used")
    engine.owned.update(outcome.owned)
    engine.markets |= outcome.markets
    for symbol in outcome.markets:
        engine.set_phase(symbol)
    for ref, order in outcome.resting.items():
        engine.admit(ref, order)
    return {"events": len(events), "orders": len(outcome.resting)}
