# engram-canary-6c70618b-d585-46d3-8290-908c905676c0
"""Answers requests, each in a transaction of its own."""

import json
import sqlite3
import sys
from collections.abc import Callable, Iterable

from playout import accounts, bookings, caps, feeds, fields, makegoods, moves, repeats, schedule, station
from playout.fields import Json, Refusal, require
from playout.station import Station
from playout.store import open_database, transaction

Handler = Callable[[Station, Json], Json]

QUESTIONS: dict[str, Handler] = {
    "day": station.describe_day,
    "label": station.label_frame,
    "frame": station.find_frame,
    "items": schedule.show_items,
    "list": feeds.list_day,
    "room": caps.room,
    "busiest": caps.busiest,
    "spot": bookings.describe_spot,
    "compare": accounts.compare,
    "account": accounts.account,
    "passes": repeats.passes,
}
CHANGES: dict[str, Handler] = {
    "region": station.add_region,
    "move": moves.move,
    "plan": schedule.plan,
    "optout": schedule.opt_out,
    "optin": schedule.opt_in,
    "caps": caps.set_caps,
    "order": bookings.add_order,
    "book": bookings.book,
    "cancel": bookings.cancel,
    "sell": accounts.sell,
    "invoice": accounts.invoice,
    "makegood": makegoods.make_good,
}


def _carry_out(db: sqlite3.Connection, line: bytes) -> Json:
    try:
        request = fields.record(json.loads(line))
    except (ValueError, RecursionError):
        raise Refusal("invalid") from None
    operation = fields.name(request.get("op"))
    require(operation == "station" or operation in QUESTIONS or operation in CHANGES)
    with transaction(db, writing=operation not in QUESTIONS):
        if operation == "station":
            return station.found(db, request)
        return (QUESTIONS.get(operation) or CHANGES[operation])(Station(db), request)


def attend(lines: Iterable[bytes]) -> None:
    db = open_database()
    for line in lines:
        try:
            answer = {"ok": True, **_carry_out(db, line)}
        except Refusal as refusal:
            answer = refusal.answer
        sys.stdout.write(json.dumps(answer) + "\n")
        sys.stdout.flush()
    db.close()
