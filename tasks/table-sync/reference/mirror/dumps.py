"""The contractor's dumps."""

import re

from mirror.events import Event, Stop, is_int
from mirror.replica import DUMP, Replica

NULL = r"\N"
ESCAPES = {"t": "\t", "n": "\n", "\\": "\\"}
OPS = dict.fromkeys(("t", "true", "1"), "delete") | dict.fromkeys(("f", "false", "0", ""), "put")


def _integer(field: str) -> int:
    digits = re.fullmatch(r" *([+-]?[0-9]+)(\.0*)? *", field)
    if not digits or not is_int(int(digits[1])):
        raise ValueError(field)
    return int(digits[1])


def _position(field: str) -> int:
    halves = re.fullmatch(r"([0-9A-Fa-f]{1,8})/([0-9A-Fa-f]{1,8})", field.strip())
    lsn = (int(halves[1], 16) << 32) + int(halves[2], 16) if halves else _integer(field)
    if not is_int(lsn, 1):
        raise ValueError(field)
    return lsn


def _entry(fields: dict[str, str], columns: dict[str, str]) -> Event:
    row: dict[str, int | str] = {}
    for name in columns.keys() & fields.keys():
        if columns[name] == "text":
            row[name] = re.sub(r"\\([tn\\])", lambda escape: ESCAPES[escape[1]], fields[name])
        elif fields[name]:
            row[name] = _integer(fields[name])
    op = OPS[fields.get("_gone", "").lower()]
    return {"op": op, "key": _integer(fields["id"]), "lsn": _position(fields["_lsn"]), "row": row}


def adopt(replica: Replica, table: str, content: bytes) -> dict[str, object]:
    heading, *lines = re.split(r"\r?\n", content.decode("utf-8-sig", "replace"))
    names = heading.lower().split("\t")
    columns = replica.tracked().get(table)
    if columns is None or not {"id", "_lsn"} <= set(names):
        raise Stop("adopt needs a tracked table, and a dump with id and _lsn")
    read, rejected = 0, []
    with replica.changing():
        for number, line in enumerate(lines, 2):
            if line == r"\.":
                break
            if not line:
                continue
            try:
                fields = {
                    name: field for name, field in zip(names, line.split("\t"), strict=True) if field != NULL
                }
                replica.remember(DUMP, {"table": table, **_entry(fields, columns)})
                read += 1
            except (ValueError, KeyError):
                rejected.append(number)
    return {"read": read, "rejected": rejected}
