"""Turns a header into a plan. Every field is checked here, before any log is looked at."""

import sqlite3
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import IO

from plumbing import now
from reel import spool, upkeep, views
from reel.header import Answer, Header, Refusal, demand
from reel.log import Item, Log
from reel.shelf import Parcel, Shelf

Plan = Callable[[], Answer]


class Planner:
    def __init__(self, index: sqlite3.Connection, shelf: Shelf, body: IO[bytes], parcel: Parcel) -> None:
        self.index, self.shelf, self.body, self.parcel = index, shelf, body, parcel

    def plan(self, header: Header) -> Plan:
        op = header.text("op")
        if op not in ("append", "atomic"):
            return self._single(header)
        steps = header.parts("steps", 20) if op == "atomic" else [header]
        demand(all(step.get("op") in ("append", "mark") for step in steps))
        sizes = (size or 0 for step in steps if step["op"] == "append" for _, size in _outline(step))
        demand(sum(sizes) == header.get("bytes", 0))
        plans = [self._single(step) for step in steps]
        return partial(self._in_turn, plans) if op == "atomic" else plans[0]

    def _in_turn(self, plans: list[Plan]) -> Answer:
        results: list[Answer] = []
        try:
            for plan in plans:
                results.append(plan())
        except Refusal as refusal:
            refusal.answer["step"] = len(results)
            raise
        return {"results": results}

    def _single(self, header: Header) -> Plan:
        name = header.name("log")
        log = partial(Log, self.index, self.shelf, name)
        match header["op"]:
            case "create":
                return lambda: {"created": self._create(name)}
            case "append":
                outline, expect = _outline(header), header.maybe("expect")
                items = (Item(key, None if size is None else self.body.read(size)) for key, size in outline)
                return lambda: log().append(items, expect, round(now().timestamp() * 1e6) // 1000)
            case "read":
                demand(("from" in header) != ("group" in header))
                terms = header.limit(), header.maybe("max_bytes"), self.parcel
                if "from" in header:
                    origin = header.number("from")
                    return lambda: log().read(origin, *terms)
                group = header.name("group")
                return lambda: log().read(log().standing(group), *terms)
            case "stat":
                return lambda: log().stat()
            case "mark":
                move = header.name("group"), header.number("offset"), header.maybe("was")
                return lambda: log().mark(*move)
            case "groups":
                return lambda: log().groups()
            case "forget":
                group = header.name("group")
                return lambda: log().forget(group)
            case "get":
                key, upto = header.key("key"), header.maybe("upto")
                demand(key)
                return lambda: views.View(log(), upto).get(key, self.parcel)
            case "keys":
                page = header.key("prefix") or b"", header.key("after"), header.limit()
                upto = header.maybe("upto")
                return lambda: views.View(log(), upto).keys(*page)
            case "locate":
                time = header.number("time")
                return lambda: views.locate(log(), time)
            case "pin":
                pin, upto = header.name("name"), header.maybe("upto")
                return lambda: views.View(log(), upto).pin(pin)
            case "unpin":
                pin = header.name("name")
                return lambda: views.unpin(log(), pin)
            case "trim":
                before = header.number("before")
                return lambda: upkeep.trim(log(), before)
            case "compact":
                return lambda: upkeep.compact(log())
            case "adopt":
                return partial(self._adopt, name, Path(header.text("path")))
        raise Refusal("bad_request")

    def _create(self, name: str) -> bool:
        return self.index.execute("INSERT OR IGNORE INTO logs (name) VALUES (?)", (name,)).rowcount > 0

    def _adopt(self, name: str, folder: Path) -> Answer:
        if not self._create(name):
            raise Refusal("log_exists")
        return spool.adopt(Log(self.index, self.shelf, name), folder)


def _outline(append: Header) -> list[tuple[bytes | None, int | None]]:
    """Each record's key and size. A deletion has no size."""
    outline = []
    for record in append.parts("records", 1000):
        deletion = record.get("delete", False)
        demand(deletion is False or (deletion is True and "key" in record and "size" not in record))
        outline.append((record.key("key"), None if deletion else record.number("size", 0, 2**20)))
    return outline
