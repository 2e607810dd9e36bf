# engram-canary-b8f4667f-556c-4222-9814-94a8d32f69b2
"""When a sitting's clock runs."""

from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from examhall import tree
from examhall.past import Kept

NEVER = 10**24
Stretch = tuple[int, int]


class Room:
    pauses = Kept[tree.Tree]()

    def __init__(self) -> None:
        self.pauses = None
        self.occupants: tree.Tree = None


class Move(NamedTuple):
    at: int
    ruling: str
    room: Room


class Timing(NamedTuple):
    running: list[Stretch]
    deadline: int


class Stopwatch:
    budget = Kept[int]()
    pauses = Kept[tree.Tree]()
    moves = Kept[list[Move]]()

    def __init__(self, sitting: str, start: int, budget: int, room: Room) -> None:
        self.sitting = sitting
        self.start = start
        self.budget = budget  # with its extensions, and so perhaps below zero
        self.pauses = None
        self.moves = [Move(-1, "", room)]
        self._stays: list[tuple[Room, int, int]] = []

    def _whereabouts(self, instant: int) -> tuple[Room, int]:
        """The room at that instant, and when the next move is."""
        following = bisect_right(self.moves, instant, key=lambda move: move.at)
        leaves = self.moves[following].at if following < len(self.moves) else NEVER
        return self.moves[following - 1].room, leaves

    def unpaused(self, instant: int) -> Iterator[Stretch]:
        """Where the clock would run from that instant on, given endless time. Stretches may touch."""
        while instant < NEVER:
            room, leaves = self._whereabouts(instant)
            resumes = max(
                tree.heaviest_up_to(self.pauses, instant),
                min(leaves, tree.heaviest_up_to(room.pauses, instant)),
            )
            if resumes > instant:
                instant = resumes
                continue
            coming = (tree.first_above(pauses, instant) for pauses in (self.pauses, room.pauses))
            stops = min([leaves, *(pause[0] for pause in coming if pause)])
            yield instant, stops
            instant = stops

    def timing(self) -> Timing:
        running: list[Stretch] = []
        left, stretches = self.budget, self.unpaused(self.start)
        while left > 0:
            begin, end = next(stretches)
            end = min(end, begin + left)
            left -= end - begin
            if running and running[-1][1] == begin:
                begin = running.pop()[0]
            running.append((begin, end))
        return Timing(running, running[-1][1] if running else self.start)

    def occupy_rooms(self, deadline: int) -> None:
        """Tell each room when this sitting is in it, so that a pause finds whom it concerns."""
        stays = []
        instant = self.start
        while instant < deadline:
            room, leaves = self._whereabouts(instant)
            stays.append((room, instant, min(leaves, deadline)))
            instant = leaves
        if stays == self._stays:
            return
        for room, begin, _ in self._stays:
            room.occupants = tree.minus(room.occupants, (begin, self.sitting))
        for room, begin, end in stays:
            room.occupants = tree.plus(room.occupants, (begin, self.sitting), end)
        self._stays = stays
