# engram-canary-0ee08769-f01f-4e38-9534-5dbecfcadfbf
"""What items are, and how they name each other."""

from collections.abc import Callable, Iterator
from typing import Any

Item = dict[str, Any]
CLERK = "clerk"
DATED = ("entry", "deadline")
COUNTED = (*DATED, "stay")

# For each kind, the fields that name other items, and the kinds that belong there.
NAMING_FIELDS: dict[str, dict[str, tuple[str, ...]]] = {
    "case": {},
    "closure": {},
    "entry": {"meets": ("deadline",)},
    "deadline": {"from": DATED},
    "stay": {"begins": DATED, "ends": DATED, "holds": ("deadline",)},
    "seal": {"covers": ("case", "stay", *DATED), "until": ("deadline",)},
}


class RefusedError(Exception):
    def __init__(self, word: str) -> None:
        super().__init__(word)
        self.word = word


def case_of(id: str) -> str:
    return id.partition(":")[0]


def owner_of(id: str) -> str | None:
    owner, dot, _ = id.partition(":")[2].partition(".")
    return owner if dot else None


def named_in(item: Item, field: str) -> list[str]:
    value = item.get(field)
    if isinstance(value, list):
        return value
    return [] if value is None else [value]


def named_by(item: Item) -> Iterator[tuple[str, tuple[str, ...]]]:
    for field, kinds in NAMING_FIELDS[item["kind"]].items():
        for id in named_in(item, field):
            yield id, kinds


def dependencies(item: Item | None) -> set[tuple[str, str]]:
    """The pairs (cause, effect) that this item declares. No two items declare the same pair."""
    if item is None or item["kind"] not in ("deadline", "stay"):
        return set()
    id = item["id"]
    if item["kind"] == "deadline":
        return {(anchor, id) for anchor in item["from"]}
    bounds = named_in(item, "begins") + named_in(item, "ends")
    return {(bound, id) for bound in bounds} | {(id, held) for held in item["holds"]}


def through(hides: Callable[[str], bool], item: Item) -> Item:
    """The item as the twin office would have been sent it."""
    seen = dict(item)
    for field in NAMING_FIELDS[item["kind"]]:
        kept = [id for id in named_in(item, field) if not hides(id)]
        seen[field] = kept if isinstance(item[field], list) else next(iter(kept), None)
    return seen
