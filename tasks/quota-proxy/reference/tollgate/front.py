"""Telling calls from the proxy's own business, and doing the latter."""

import json
import socket
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import fields
from datetime import date
from urllib.parse import parse_qsl

from plumbing import call_http, peer_address
from tollgate.meter import Meter
from tollgate.passage import Passage
from tollgate.plans import NAME, Plan, zone_named
from tollgate.wire import PIECE, Head, TurnAway, counted


def _plan_in(body: Iterator[bytes]) -> Plan:
    text = b""
    for piece in body:
        if len(text := text + piece) > PIECE:
            raise TurnAway(400, "the plan is too large")
    try:
        given = json.loads(text).items()
    except (ValueError, AttributeError, RecursionError):
        raise TurnAway(400, "a plan is a JSON object") from None
    plan = Plan(**{key: value for key, value in given if key in {field.name for field in fields(Plan)}})
    plan.check()
    return plan


def _span(query: dict[str, str]) -> tuple[date, int]:
    with suppress(KeyError, ValueError):
        first, last = date.fromisoformat(query["from"]), date.fromisoformat(query["to"])
        if 0 <= (last - first).days < 100 and last < date.max:
            return first, (last - first).days + 1
    raise TurnAway(400, "from and to must span 1 to 100 days")


def _receipt(call: str) -> int | None:
    with suppress(OSError, ValueError, KeyError, TypeError):
        receipt = call_http(peer_address("api"), "GET", f"/_receipts/{call}", timeout=60)
        if receipt.status == 404:
            return 0
        if receipt.status == 200 and type(units := receipt.json()["units"]) is int and units >= 0:
            return units
    return None


def _reconcile(meter: Meter) -> dict[str, int]:
    settled = sum(
        meter.settle(call, cost) for call in meter.in_doubt() if (cost := _receipt(call)) is not None
    )
    return {"settled": settled, "in_doubt": len(meter.in_doubt())}


def _own_business(meter: Meter, method: str, target: str, body: Iterator[bytes]) -> object:
    path, _, query_text = target.partition("?")
    query = dict(parse_qsl(query_text))
    match [method, *path.split("/")[2:]]:
        case ["PUT", "customers" | "imports", name] if not NAME.fullmatch(name):
            raise TurnAway(400, "malformed name")
        case ["PUT", "customers", name]:
            meter.enrol(name, _plan_in(body))
            return {}
        case ["GET", "customers", name, "usage"]:
            return meter.usage(name)
        case ["GET", "customers", name, "days"]:
            return {"days": meter.days(name, *_span(query))}
        case ["POST", "reconcile"]:
            return _reconcile(meter)
        case ["PUT", "imports", name]:
            from tollgate.oldlogs import take_in  # most proxies never see a log

            return take_in(meter, name, zone_named(query.get("zone", "")), body)
    raise TurnAway(404, "no such path")


def _answer(caller: socket.socket, status: int, content: object, headers: list[tuple[str, str]]) -> None:
    body = json.dumps(content).encode()
    head = Head(f"HTTP/1.1 {status} ", [*headers, ("Content-Type", "application/json")])
    caller.sendall(head.encode(("Content-Length", str(len(body)))) + body)
    caller.shutdown(socket.SHUT_WR)
    caller.settimeout(60)
    with suppress(OSError):
        while caller.recv(PIECE):
            pass


def greet(meter: Meter, caller: socket.socket) -> None:
    with caller.makefile("rb") as stream:
        try:
            request = Head.read(stream)
            length = request.number("content-length", "0")
            if request.start.count(" ") != 2 or length is None:
                raise TurnAway(400, "malformed request")
            method, target, _ = request.start.split(" ")
            if target.startswith("/_quota/"):
                _answer(caller, 200, _own_business(meter, method, target, counted(stream, length)), [])
            else:
                Passage(meter, request, counted(stream, length)).run(caller)
        except TurnAway as refusal:
            _answer(caller, refusal.status, {"error": str(refusal)}, refusal.headers)
