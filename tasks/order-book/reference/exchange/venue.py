"""A request is applied in memory, then journalled, then shown in files, and only then answered."""

import json
import os
import sys
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path
from threading import Lock
from typing import Any

from exchange.durable import Journal, Outbox, as_csv
from exchange.engine import Engine
from exchange.gateway import Gateway
from exchange.grammar import Reject, Reply, parse
from exchange.greenex import Event, read_events, take_over

QUESTIONS = {"BALANCE", "ORDER", "TRADES", "BOOK", "GATEWAY"}
WRAPPABLE = {"BUY", "SELL", "CANCEL", "AMEND", "FUND", "DRAW"}


class Venue:
    def __init__(self, data: Path) -> None:
        self.engine = engine = Engine()
        gateways: dict[str, Gateway] = defaultdict(lambda: Gateway(self.unwrapped))
        self.days: set[str] = set()
        self.day_start = 0  # trades on earlier days
        self.unpublished: dict[str, str] = {}
        self.taken_over = False
        self.verbs: dict[str, Callable[..., Reply | None]] = {
            "LIST": engine.open_market,
            "FEES": engine.set_fees,
            "FUND": partial(engine.pay, 1),
            "DRAW": partial(engine.pay, -1),
            "BALANCE": engine.balance,
            "BUY": partial(engine.place, True),
            "SELL": partial(engine.place, False),
            "AMEND": engine.amend,
            "CANCEL": lambda account, ref: engine.withdraw(engine.order(account, ref, resting=True)),
            "ORDER": lambda account, ref: engine.order(account, ref).status(),
            "TRADES": lambda first: {"trades": engine.trades[first - 1 :]},
            "BOOK": engine.book,
            "CALL": engine.set_phase,
            "UNCROSS": engine.uncross,
            "SEQ": lambda name, number, words: gateways[name].deliver(number, words),
            "SKIP": lambda name, number: gateways[name].skip(number),
            "GATEWAY": lambda name: gateways[name].standing(),
            "CLOSE": self.close,
            "TAKEOVER": self.takeover,
            "published": self.unpublished.clear,  # only ever in the journal
        }
        self.floor, self.journal, self.outbox = Lock(), Journal(data / "journal"), Outbox(data)
        for entry in self.journal.replay():
            self.apply(entry)
        self.publish()

    def apply(self, entry: list[Any]) -> Reply:
        return self.verbs[entry[0]](*entry[1:]) or {}

    def unwrapped(self, words: list[str]) -> Reply:
        try:
            if WRAPPABLE.isdisjoint(words[:1]):
                raise Reject("syntax")
            return self.apply(parse(words))
        except Reject as reject:
            return reject.reply

    def tape(self, start: int) -> str:
        return as_csv(trade.values() for trade in self.engine.trades[start:])

    def close(self, day: str) -> Reply:
        if day in self.days:
            raise Reject("exists")
        resting = [order for order in self.engine.orders.values() if order.left]
        for order in resting:
            self.engine.withdraw(order)
        holdings = sorted((*holding, amount) for holding, amount in self.engine.owned.items() if amount)
        self.unpublished[f"{day}.trades.csv"] = self.tape(self.day_start)
        self.unpublished[f"{day}.balances.csv"] = as_csv(holdings)
        self.days.add(day)
        self.day_start = len(self.engine.trades)
        return {"cancelled": len(resting)}

    def takeover(self, events: list[Event]) -> Reply:
        if self.taken_over:
            raise Reject("exists")
        reply = take_over(self.engine, events)
        self.taken_over = True
        return reply

    def publish(self) -> None:
        for name, text in self.unpublished.items():
            self.outbox.publish(name, text)
        if self.unpublished:
            self.journal.append(["published"])
            self.unpublished.clear()
        self.outbox.publish("tape.csv", self.tape(self.day_start))

    def record(self, entry: list[Any], trades_before: int) -> None:
        try:
            self.journal.append(entry)
            if self.unpublished:
                self.publish()
            elif lines := self.tape(trades_before):
                self.outbox.extend_tape(lines)
        except OSError as error:
            # Memory is ahead of the disk now, and only a replay can bring them together.
            print(f"cannot write: {error}", file=sys.stderr, flush=True)
            os._exit(1)

    def submit(self, line: str) -> str:
        with self.floor:
            trades_before = len(self.engine.trades)
            try:
                entry = parse(line.split())
                if entry[0] == "TAKEOVER":
                    entry[1] = read_events(entry[1])
                reply = self.apply(entry)
            except Reject as reject:
                return json.dumps(reject.reply)
            if entry[0] not in QUESTIONS:
                self.record(entry, trades_before)
            return json.dumps(reply)
