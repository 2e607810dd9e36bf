# engram-canary-6c70618b-d585-46d3-8290-908c905676c0
"""Lays the clerks' changes over the plan."""

import itertools
import json
from typing import NamedTuple

from playout.fields import Json
from playout.records import Meaning

ITEM_FIELDS = ("media", "frames", "at", "break")  # in the order of Meaning


class Agreement(NamedTuple):
    """How the file stood when the plan last took account of it, and which item each line is."""

    listing: dict[int, Meaning]
    ids: dict[int, str]

    def dumps(self) -> str:
        return json.dumps([list(self.listing.items()), list(self.ids.items())])

    @classmethod
    def loads(cls, stored: str) -> "Agreement":
        listing, ids = json.loads(stored)
        return cls({number: Meaning(*meaning) for number, meaning in listing}, dict(ids))


def name_lines(listing: dict[int, Meaning], known: dict[int, str], in_use: set[str]) -> dict[int, str]:
    ids, taken = dict(known), in_use | set(known.values())
    for number in listing:
        if number not in ids:
            names = (f"line-{number}" + "+" * repeats for repeats in itertools.count())
            ids[number] = next(name for name in names if name not in taken)
    return ids


def _amended(item: Json, before: Meaning | None, now: Meaning) -> Json:
    item = dict(item)
    for index, field in enumerate(ITEM_FIELDS):
        if before is None or before[index] != now[index]:
            if now[index]:
                item[field] = now[index]
            else:
                item.pop(field, None)
    return item


def merge(plan: list[Json], before: dict[int, Meaning], now: Agreement) -> list[Json]:
    struck = {now.ids[number] for number in before if number not in now.listing}
    kept = {item["id"]: item for item in plan if item["id"] not in struck}
    added: dict[str | None, list[Json]] = {}  # by the item that they follow
    above = None
    for number, meaning in now.listing.items():
        name = now.ids[number]
        if name in kept:
            kept[name] = _amended(kept[name], before.get(number), meaning)
            above = name
        elif number not in before:
            added.setdefault(above, []).append(_amended({"id": name}, None, meaning))
    merged = added.get(None, [])
    for name, item in kept.items():
        merged += [item, *added.get(name, [])]
    return merged


def absorbed(now: Agreement, last: Agreement, merged: list[Json]) -> Agreement:
    """A change to a line whose item the desk removed never reached the plan, so it stays a change."""
    planned = {item["id"] for item in merged}
    listing = {
        number: meaning if now.ids[number] in planned else last.listing[number]
        for number, meaning in now.listing.items()
    }
    return Agreement(listing, now.ids)
