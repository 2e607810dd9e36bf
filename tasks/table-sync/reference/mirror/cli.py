"""The commands. Those that are seldom run load their modules late."""

import json
from collections.abc import Mapping
from pathlib import Path

from mirror.events import Stop, is_name
from mirror.replica import Replica

USAGE = "usage: track TABLE=COLUMN:TYPE,... | apply FILE | status | pull | resync | adopt TABLE FILE"


def _contents(path: str) -> bytes:
    try:
        return Path(path).read_bytes()
    except OSError as error:
        raise Stop(f"cannot read {path}: {error.strerror}") from None


def _track(replica: Replica, declarations: list[str]) -> None:
    with replica.changing():
        for declaration in declarations:
            table, _, listed = declaration.partition("=")
            columns: dict[str, str] = {}
            for name, _, type_ in (column.partition(":") for column in listed.split(",")):
                if (
                    not (is_name(table) and is_name(name))
                    or name in ("id", *columns)
                    or type_ not in ("int", "text")
                ):
                    raise Stop(f"cannot understand {declaration}")
                columns[name] = type_
            replica.track(table, columns)


def _apply(replica: Replica, content: bytes) -> dict[str, object]:
    lines: dict[str, list[int]] = {"new": [], "repeated": [], "rejected": []}
    with replica.changing():
        for number, line in enumerate(content.split(b"\n"), 1):
            try:
                if line.strip():
                    lines[replica.receive(json.loads(line))].append(number)
            except (ValueError, RecursionError):
                lines["rejected"].append(number)
    return {"new": len(lines["new"]), "repeated": len(lines["repeated"]), "rejected": lines["rejected"]}


def dispatch(arguments: list[str]) -> Mapping[str, object]:
    match arguments:
        case ["track", *declarations] if declarations:
            _track(Replica(), declarations)
            return {}
        case ["apply", path]:
            return _apply(Replica(), _contents(path))
        case ["status"]:
            return Replica().status()
        case ["pull" | "resync" as verb]:
            from mirror.vendor import Vendor

            vendor = Vendor(Replica())
            return vendor.pull() if verb == "pull" else vendor.resync()
        case ["adopt", table, path]:
            from mirror.dumps import adopt

            return adopt(Replica(), table, _contents(path))
    raise Stop(USAGE)
