"""What a well-formed event is."""

import re
from typing import Any

Event = dict[str, Any]


class Stop(Exception):
    exit_code = 2


def is_name(value: object) -> bool:
    return isinstance(value, str) and bool(re.fullmatch(r"(?!sqlite|.*__)[a-z][a-z0-9_]*", value))


def is_int(value: object, least: int = -(2**63)) -> bool:
    return type(value) is int and least <= value < 2**63


def _is_step(step: object) -> bool:
    match step:
        case {"do": "drop", "column": column}:
            return is_name(column)
        case {"do": "rename", "column": column, "to": to}:
            return is_name(column) and is_name(to)
        case {"do": "add", "column": column, "type": "int" | "text"}:
            return is_name(column)
        case {"do": "scale", "column": column, "by": by}:
            return is_name(column) and is_int(by, 1)
    return False


def _has_its_fields(event: Event) -> bool:
    match event:
        case {"op": "put" | "patch" | "bump", "key": key, "row": dict()} | {"op": "delete", "key": key}:
            return is_int(key)
        case {"op": "move", "key": key, "to": to}:
            return is_int(key) and is_int(to)
        case {"op": "alter", "schema": schema, "steps": list(steps)}:
            return is_int(schema, 2) and all(map(_is_step, steps))
    return event.get("op") == "clear"


def is_event(value: Any) -> bool:
    if not (isinstance(value, dict) and _has_its_fields(value)):
        return False
    if ("txn" in value or "of" in value) and not (
        isinstance(value.get("txn"), str) and is_int(value.get("of"), 1)
    ):
        return False
    return is_int(value.get("lsn"), 1) and is_name(value.get("table")) and is_int(value.get("schema", 1), 1)
