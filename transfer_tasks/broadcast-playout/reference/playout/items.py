# engram-canary-6c70618b-d585-46d3-8290-908c905676c0
"""The items of a plan or an opt-out, checked and with their labels turned into frames."""

from itertools import pairwise
from typing import NamedTuple

from playout import fields
from playout.fields import LONGEST_ITEM, Json, require
from playout.timecode import Day

MOST_ITEMS = 5000
MOST_CUTS = 8


class Item(NamedTuple):
    id: str
    media: str
    frames: int
    is_break: bool
    at: int | None
    cuts: list[tuple[int, int]]
    limits: tuple[int, int] | None  # the first and last frame on which it may start

    @property
    def shortest(self) -> int:
        return min([self.frames, *(least for least, _ in self.cuts)])

    @property
    def longest(self) -> int:
        return max([self.frames, *(most for _, most in self.cuts)])

    def may_start(self, frame: int) -> bool:
        return self.limits is None or self.limits[0] <= frame <= self.limits[1]


def read_items(day: Day, given: object) -> list[Item]:
    items = [_read_item(day, fields.record(entry)) for entry in fields.sequence(given, MOST_ITEMS)]
    require(len({item.id for item in items}) == len(items))
    hard_starts = [item.at for item in items if item.at is not None]
    require(all(earlier <= later for earlier, later in pairwise(hard_starts)))
    return items


def _read_item(day: Day, entry: Json) -> Item:
    is_break = entry.get("break", False)
    require(isinstance(is_break, bool))
    return Item(
        fields.name(entry.get("id")),
        fields.media(entry.get("media")),
        fields.whole(entry.get("frames"), 1, LONGEST_ITEM),
        is_break,
        day.frame(entry["at"], skipped_allowed=True) if "at" in entry else None,
        [_read_cut(cut) for cut in fields.sequence(entry.get("cuts", []), MOST_CUTS)],
        _read_limits(day, entry),
    )


def _read_cut(cut: object) -> tuple[int, int]:
    ends = cut if isinstance(cut, list) else [cut, cut]
    require(len(ends) == 2)
    least = fields.whole(ends[0], 0, LONGEST_ITEM)
    return least, fields.whole(ends[1], least, LONGEST_ITEM)


def _read_limits(day: Day, entry: Json) -> tuple[int, int] | None:
    if "earliest" not in entry and "latest" not in entry:
        return None
    earliest = day.frame(entry["earliest"], skipped_allowed=True) if "earliest" in entry else day.first
    latest = day.frame(entry["latest"], skipped_allowed=True) if "latest" in entry else day.stop
    require(earliest <= latest)
    return earliest, latest
