"""Settings as the old services read them."""

from collections.abc import Iterator
from typing import Any

from strata.model import Fault


def leaves(table: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in table.items():
        if isinstance(value, dict):
            yield from leaves(value, f"{prefix}{name}.")
        elif value is not None:
            yield prefix + name, value


def word_for(value: object) -> str:
    return ("yes" if value else "no") if isinstance(value, bool) else str(value)


def variables(table: dict[str, Any]) -> dict[str, str]:
    found: dict[str, str] = {}
    claimed_by: dict[str, str] = {}
    at_fault: set[str] = set()
    for key, value in leaves(table):
        variable = key.upper().replace(".", "_").replace("-", "_")
        if variable in found:
            at_fault |= {key, claimed_by[variable]}
        if isinstance(value, list):
            if not all(isinstance(item, str | int) and "," not in str(item) for item in value):
                at_fault.add(key)
            value = ",".join(map(word_for, value))
        found[variable], claimed_by[variable] = word_for(value), key
    if at_fault:
        raise Fault("env", keys=sorted(at_fault))
    return found
