# engram-canary-0ee08769-f01f-4e38-9534-5dbecfcadfbf
"""Decides whether a batch may be entered. It looks only at what the sender may see."""

from typing import Any

from registry.court import Court
from registry.forms import ANY_ID, insist, set_of
from registry.papers import CLERK, Item, RefusedError, case_of, named_by, owner_of
from registry.reader import Reader

LARGEST_ORDER = 1000


def take_batch(court: Court, caller: str | None, batch: dict[str, Item]) -> None:
    reader = Reader(court, caller)
    if caller is None:
        raise RefusedError("forbidden")
    if caller != CLERK:
        batch = _new_filings(reader, batch)
    for item in batch.values():
        _check_names(reader, batch, item)
    court.enter(batch.values(), {})


def take_expungement(court: Court, caller: str | None, raw: Any) -> None:
    if caller != CLERK:
        raise RefusedError("forbidden")
    ids = set_of(ANY_ID, raw)
    insist(ids and len(raw) <= LARGEST_ORDER)
    for id in ids:
        Reader(court, caller).need(id)
    court.expunge(ids)


def _new_filings(reader: Reader, batch: dict[str, Item]) -> dict[str, Item]:
    """A repeat is left out, for entering it would wipe what its sender cannot see."""
    new = {}
    for id, item in batch.items():
        if owner_of(id) != reader.caller or reader.caller not in reader.need(case_of(id))["counsel"]:
            raise RefusedError("forbidden")
        known = reader.find(id)
        if known is None:
            new[id] = item
        elif known != item:
            raise RefusedError("conflict")
    return new


def _check_names(reader: Reader, batch: dict[str, Item], item: Item) -> None:
    known = reader.find(item["id"])
    if known and known["kind"] != item["kind"]:
        raise RefusedError("conflict")
    if item["kind"] == "closure":
        return
    for id, kinds in [(case_of(item["id"]), ("case",)), *named_by(item)]:
        if (batch.get(id) or reader.need(id))["kind"] not in kinds:
            raise RefusedError("unknown")
