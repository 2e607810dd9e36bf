# engram-canary-b8f4667f-556c-4222-9814-94a8d32f69b2
"""A beacon's secrets, the doubts about it, and the stamps that name it."""

from bisect import bisect_left, bisect_right, insort
from typing import NamedTuple

from examhall import tree
from examhall.refusals import Conflict
from examhall.signing import sign
from examhall.stopwatch import NEVER


class Sighting(NamedTuple):
    at: int
    desk: str
    boot: int
    tick: int
    mac: str


class Beacon:
    """It exists from the first stamp that names it, which may be before it is registered."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.doubts: tree.Tree = None
        self._secrets: dict[int, str] = {}
        self._changes: list[int] = []
        self._sightings: list[Sighting] = []

    @property
    def registered(self) -> bool:
        return bool(self._secrets)

    def add_secret(self, begin: int, secret: str) -> list[Sighting]:
        """Returns the stamps that now come under it."""
        if begin in self._secrets:
            raise Conflict(begin)
        self._secrets[begin] = secret
        index = bisect_left(self._changes, begin)
        end = self._changes[index] if index < len(self._changes) else NEVER
        self._changes.insert(index, begin)
        return self.between(begin, end)

    def vouches_for(self, sighting: Sighting) -> bool:
        if not self.registered or tree.heaviest_up_to(self.doubts, sighting.at) > sighting.at:
            return False
        secret = self._secrets[self._changes[bisect_right(self._changes, sighting.at) - 1]]
        return sighting.mac == sign(secret, f"{self.name}:{sighting.at}")

    def between(self, begin: int, end: int) -> list[Sighting]:
        low, high = (bisect_left(self._sightings, edge, key=lambda seen: seen.at) for edge in (begin, end))
        return self._sightings[low:high]

    def file(self, sighting: Sighting) -> None:
        insort(self._sightings, sighting)

    def take_out(self, sighting: Sighting) -> None:
        del self._sightings[bisect_left(self._sightings, sighting)]
