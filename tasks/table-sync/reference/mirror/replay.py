"""Working rows out again from their history."""

import json
from sqlite3 import Connection

from mirror.events import Event
from mirror.shapes import Cells, Shapes

# An entry with no key concerns every row. `_kin` is the keys that moves tie to the given ones.
KIN = """WITH RECURSIVE _kin(key) AS (
    SELECT value FROM json_each(:keys)
    UNION SELECT target FROM _history JOIN _kin USING (key) WHERE tbl = :table AND target NOT NULL
    UNION SELECT h.key FROM _history h JOIN _kin ON h.target = _kin.key WHERE tbl = :table)"""


def _play(rows: dict[int, Cells], event: Event, shapes: Shapes) -> None:
    match event["op"]:
        case "clear":
            rows.clear()
        case "put":
            rows[event["key"]] = shapes.translate(event)
        case "delete":
            rows.pop(event["key"], None)
        case "move" if event["key"] in rows:
            rows[event["to"]] = rows.pop(event["key"])
        case "patch" if event["key"] in rows:
            rows[event["key"]].update(shapes.translate(event))
        case "bump" if event["key"] in rows:
            cells = rows[event["key"]]
            for number, amount in shapes.translate(event).items():
                if isinstance(amount, int):
                    cells[number] = (cells[number] or 0) + amount


def redo(db: Connection, shapes: Shapes, keys: set[int | None]) -> None:
    """None among the keys stands for the whole table."""
    given = {"table": shapes.table, "keys": json.dumps(list(keys)), "all": None in keys}
    history = db.execute(
        f"""{KIN} SELECT body FROM _history WHERE tbl = :table AND live
        AND (:all OR key IS NULL OR key IN _kin) ORDER BY lsn, origin""",
        given,
    )
    rows: dict[int, Cells] = {}
    for (body,) in history:
        _play(rows, json.loads(body), shapes)
    db.execute(f'{KIN} DELETE FROM "{shapes.table}" WHERE :all OR id IN _kin', given)
    numbers = [column.number for column in shapes.schemas[-1].values()]
    db.executemany(
        f'INSERT INTO "{shapes.table}" VALUES (?{", ?" * len(numbers)})',
        ([key, *map(cells.get, numbers)] for key, cells in rows.items()),
    )
