"""Paths, dockets and transactions."""

import fcntl
import json
import queue
import re
import sqlite3
from collections.abc import Callable
from pathlib import Path

from plumbing import Request, Response, data_dir
from stockroom import goods, orders, sheet
from stockroom.forms import Declined, Json, fields, require

ACTIONS: dict[str, Callable[..., Json]] = {
    "PUT /items/([^/]+)": goods.put_item,
    "GET /items/([^/]+)": goods.item,
    "GET /items/([^/]+)/books": goods.books,
    "POST /deliveries": goods.deliver,
    "POST /deliveries/([^/]+)/charges": goods.charge,
    "POST /write-offs": goods.write_off,
    "POST /counts": goods.open_count,
    "POST /counts/([^/]+)/result": goods.close_count,
    "POST /orders": orders.place,
    "GET /orders/([^/]+)": orders.view,
    "POST /orders/([^/]+)/cancel": orders.cancel,
    "POST /orders/([^/]+)/ship": orders.ship,
    "POST /orders/([^/]+)/returns": orders.take_back,
    "POST /spreadsheet": sheet.take_sheet,
}
idle: queue.SimpleQueue[sqlite3.Connection] = queue.SimpleQueue()


def prepare() -> None:
    # Switching to WAL does not wait its turn, so copies that start together queue here.
    with open(data_dir() / "starting", "w") as doorway:
        fcntl.lockf(doorway, fcntl.LOCK_EX)
        db = borrow()
        db.executescript(Path(__file__).with_name("tables.sql").read_text())
    idle.put(db)


def borrow() -> sqlite3.Connection:
    try:
        return idle.get_nowait()
    except queue.Empty:
        db = sqlite3.connect(data_dir() / "stock.sqlite", 50, isolation_level=None, check_same_thread=False)
        db.execute("pragma synchronous = normal")
        return db


def act(db: sqlite3.Connection, target: str, form: Json) -> Json:
    for pattern, action in ACTIONS.items():
        if found := re.fullmatch(pattern, target):
            return action(db, form, *found.groups())
    raise Declined("unknown")


def post_once(db: sqlite3.Connection, docket: str, path: str, form: Json) -> Json:
    asked = json.dumps([path, form], sort_keys=True)
    for first, answered in db.execute(
        "select asked, answered from dockets where docket = ?", (docket,)
    ).fetchall():
        require(first == asked, "docket_reused")
        return dict(json.loads(answered))
    answer = act(db, f"POST {path}", form)
    db.execute("insert into dockets values (?, ?, ?)", (docket, asked, json.dumps(answer)))
    return answer


def upload(db: sqlite3.Connection, form: Json) -> Json:
    require(type(form.get("entries")) is list and len(form["entries"]) <= 500)
    results = []
    for entry in [fields(entry, "docket path body") for entry in form["entries"]]:
        db.execute("savepoint entry")
        try:
            results.append({"status": 200, "body": post_once(db, *entry)})
        except Declined as declined:
            db.execute("rollback to entry")
            results.append({"status": declined.status, "body": declined.body})
        db.execute("release entry")
    return {"results": results}


def answer_to(db: sqlite3.Connection, request: Request) -> Json:
    try:
        form = json.loads(request.body or "{}")
    except ValueError:
        form = None
    require(type(form) is dict)
    if request.method == "POST" and request.path == "/uploads":
        return upload(db, form)
    if request.method == "POST" and "docket" in request.headers:
        return post_once(db, fields(request.headers, "docket")[0], request.path, form)
    return act(db, f"{request.method} {request.path}", form)


def handle(request: Request) -> Response:
    db = borrow()
    try:
        with db:
            db.execute("begin" if request.method == "GET" else "begin immediate")
            return Response(200, answer_to(db, request))
    except Declined as declined:
        return Response(declined.status, declined.body)
    finally:
        idle.put(db)
