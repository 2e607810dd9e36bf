"""One request: who makes it, and its fields."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from lockers import Denied
from lockers.records import Key, Parcel, Site
from lockers.world import World

NAME = "[A-Za-z0-9-]{1,40}"
ANYTHING = "(?s).*"
Reply = dict[str, object]


def as_text(value: object, pattern: str = NAME) -> str:
    if isinstance(value, str) and re.fullmatch(pattern, value):
        return value
    raise Denied("bad_request")


def as_count(value: object, highest: int, lowest: int = 1) -> int:
    if type(value) is int and lowest <= value <= highest:
        return value
    raise Denied("bad_request")


@dataclass
class Call:
    world: World
    key: Key
    fields: dict[str, Any]

    def text(self, name: str, pattern: str = NAME) -> str:
        return as_text(self.fields.get(name), pattern)

    def reaches(self, site: str) -> bool:
        return self.key.sites is None or site in self.key.sites

    def site(self, name: str) -> Site:
        if not self.reaches(name):
            raise Denied("forbidden")
        return self.world.site(name)

    @property
    def kiosk_site(self) -> Site:
        [name] = self.key.sites or []
        return self.world.site(name)

    def parcel(self) -> Parcel:
        parcel = self.world.parcels.get(f"{self.key.carrier}/{self.text('parcel')}")
        if parcel is None or not self.reaches(parcel.site):
            raise Denied("unknown")
        return parcel


Verb = Callable[[Call], Reply]
VERBS: dict[str, tuple[tuple[str, ...], Verb]] = {}


def open_to(*roles: str) -> Callable[[Verb], Verb]:
    """Make a function the verb of its name."""
    return lambda verb: VERBS.setdefault(verb.__name__, (roles, verb))[1]
