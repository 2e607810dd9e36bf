# engram-canary-0ee08769-f01f-4e38-9534-5dbecfcadfbf
"""The present order of a case's entries, kept once and numbered for any caller."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import NamedTuple

from registry.audiences import Audience, Tally

Place = tuple[str, str]  # when filed, and the id
THICKEST = 128


class Page(NamedTuple):
    places: list[Place]
    before: int
    total: int


class Volume:
    def __init__(self, places: list[Place]) -> None:
        self.places = places
        self.unseen: Tally | None = None  # made when it is needed


class Docket:
    def __init__(self, hidden: Mapping[str, Audience]) -> None:
        self._hidden = hidden
        self._volumes: list[Volume] = []

    def __iter__(self) -> Iterator[Place]:
        return (place for volume in self._volumes for place in volume.places)

    def _shelf(self, place: Place) -> int:
        return max(0, bisect_right(self._volumes, place, key=lambda volume: volume.places[0]) - 1)

    def insert(self, place: Place) -> None:
        if not self._volumes:
            self._volumes.append(Volume([place]))
            return
        shelf = self._shelf(place)
        places = self._volumes[shelf].places
        places.insert(bisect_left(places, place), place)
        self._volumes[shelf].unseen = None
        if len(places) > THICKEST:
            half = len(places) // 2
            self._volumes[shelf : shelf + 1] = Volume(places[:half]), Volume(places[half:])

    def remove(self, place: Place) -> None:
        shelf = self._shelf(place)
        volume = self._volumes[shelf]
        volume.places.remove(place)
        volume.unseen = None
        if not volume.places:
            del self._volumes[shelf]

    def audience_changed(self, place: Place) -> None:
        self._volumes[self._shelf(place)].unseen = None

    def _count(self, volume: Volume, caller: Audience) -> int:
        if volume.unseen is None:
            volume.unseen = Tally(self._hidden.get(id, 0) for _, id in volume.places)
        return len(volume.places) - volume.unseen.of(caller)

    def _seen(self, volume: Volume, caller: Audience) -> list[Place]:
        return [place for place in volume.places if not self._hidden.get(place[1], 0) & caller]

    def page(self, caller: Audience, after: Place, limit: int) -> Page:
        if not self._volumes:
            return Page([], 0, 0)
        counts = [self._count(volume, caller) for volume in self._volumes]
        shelf = self._shelf(after)
        passed = bisect_right(self._seen(self._volumes[shelf], caller), after)
        following = (
            place
            for volume, count in zip(self._volumes[shelf:], counts[shelf:], strict=True)
            if count
            for place in self._seen(volume, caller)
        )
        return Page(
            list(islice(following, passed, passed + limit)), sum(counts[:shelf]) + passed, sum(counts)
        )
