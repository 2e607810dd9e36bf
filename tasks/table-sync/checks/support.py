"""Events, an analyst and the vendor."""

import json
import sqlite3
from collections import defaultdict  # from stage 3
from contextlib import closing
from itertools import count

from testkit import Response  # from stage 3

ORDERS = "orders=qty:int,note:text"


def event(lsn, op, key=None, table="orders", row=None, **more):
    given = {"lsn": lsn, "table": table, "op": op, "key": key, "row": row, **more}
    return {name: value for name, value in given.items() if value is not None}


def put(lsn, key, **row):
    return event(lsn, "put", key, row=row)


def patch(lsn, key, **row):
    return event(lsn, "patch", key, row=row)


def bump(lsn, key, **row):  # from stage 2
    return event(lsn, "bump", key, row=row)


def alter(lsn, schema, *steps):  # from stage 4
    """Steps are written `drop note`, `rename qty units`, `scale qty 100` or `add price int 5`."""
    names = {"drop": [], "rename": ["to"], "scale": ["by"], "add": ["type", "default"]}
    written = []
    for do, column, *rest in map(str.split, steps):
        values = [int(word) if word.isdigit() else word for word in rest]
        written.append({"do": do, "column": column, **dict(zip(names[do], values, strict=False))})
    return event(lsn, "alter", schema=schema, steps=written)


class Sync:
    def __init__(self, bench, *tables):
        self.bench, self._files = bench, count()
        if tables:
            self("track", *tables)

    def __call__(self, *words):
        result = self.bench.run(*words)
        assert result.code == 0, result
        return result.json()

    def file(self, *events):
        lines = [item if isinstance(item, str) else json.dumps(item) for item in events]
        return self.bench.write(f"file{next(self._files)}", "\n".join(lines) + "\n").name

    def apply(self, *events):
        answer = self("apply", self.file(*events))
        return answer["new"], answer["repeated"], answer["rejected"]

    def status(self):
        answer = self("status")
        return answer["events"], answer["waiting"]

    def open(self):
        assert (self.bench.data / "replica.db").exists()
        return closing(sqlite3.connect(self.bench.data / "replica.db", timeout=60))

    def rows(self, table="orders"):
        with self.open() as db:
            return db.execute(f'SELECT * FROM "{table}" ORDER BY id').fetchall()

    def columns(self, table="orders"):
        with self.open() as db:
            return " ".join(column[0] for column in db.execute(f'SELECT * FROM "{table}"').description)


class Source:  # from stage 3
    """`mishaps[kind]` lists what happens to the next requests of a kind, such as make, list, feed or ack.

    A mishap is None for none, a Response to give instead, or a function that is given the proper action.
    """

    def __init__(self, bench, *pages):
        self.pages, self.slots, self.calls = list(pages), [], []
        self.acked = defaultdict(int)  # by slot: how many pages are thrown away
        self.expired = 0  # from stage 5
        self.snapshots = {}  # from stage 5
        self.mishaps = defaultdict(list)
        bench.http_peer("source", self._answer)

    def offer(self, lsn, *pages, table="orders", schema=1, alters=()):  # from stage 5
        self.snapshots[table] = {"lsn": lsn, "schema": schema, "alters": list(alters)}, pages

    def _answer(self, request):
        kind = request.path.split("/")[-1]
        if kind == "slots":
            kind = "make" if request.method == "POST" else "list"
        self.calls.append(kind)
        mishap = self.mishaps[kind].pop(0) if self.mishaps[kind] else None

        def act():
            return getattr(self, f"_{kind}")(request)

        return mishap(act) if callable(mishap) else mishap or act()

    def _make(self, request):
        self.slots.append({"slot": f"s{len(self.slots) + 1}", "label": request.json()["label"]})
        return Response(201, {"slot": self.slots[-1]["slot"]})

    def _list(self, _):
        return Response(200, {"slots": self.slots})

    def _feed(self, request):
        start = _position(request.query.get("after", _cursor(0)))
        if start < (oldest := max(self.acked[request.path.split("/")[2]], self.expired)):  # from stage 5
            return Response(410, {"cursor": _cursor(oldest)})
        end = min(start + 1, len(self.pages))
        events = self.pages[start] if start < end else []
        return Response(200, {"events": events, "cursor": _cursor(end), "more": end < len(self.pages)})

    def _ack(self, request):
        slot = request.path.split("/")[2]
        self.acked[slot] = max(self.acked[slot], _position(request.json()["cursor"]))
        return Response(200, {})

    def _snapshot(self, request):  # from stage 5
        if request.query["table"] not in self.snapshots:
            return Response(503, {})
        about, pages = self.snapshots[request.query["table"]]
        number = _position(request.query.get("page", _cursor(0)))
        following = _cursor(number + 1) if number + 1 < len(pages) else None
        return Response(200, {**about, "rows": pages[number], "next": following})


def _cursor(position):  # from stage 3
    return f"a+b&c={position}"


def _position(cursor):  # from stage 3
    return int(cursor.removeprefix("a+b&c="))


def drop(act):  # from stage 3
    return None


def act_and_drop(act):  # from stage 3
    act()
