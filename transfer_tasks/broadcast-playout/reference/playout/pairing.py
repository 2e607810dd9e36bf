# engram-canary-6c70618b-d585-46d3-8290-908c905676c0
"""Pairs a day's events with a stream of plays, remembering only the best pairings so far."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from typing import NamedTuple

from playout.asrun import Play
from playout.feeds import Event

TOLERANCE = 3600

# One number orders pairings: a delivery outweighs any number of pairs, and a pair any distance.
PAIR = 1 << 40
DELIVERY = 1 << 64


class Pairing(NamedTuple):
    """The last pair of a pairing, which shares its earlier pairs with its rivals."""

    score: int
    event: int
    played: int
    delivers: bool
    earlier: "Pairing | None"


class Outcome(NamedTuple):
    played: list[int | None]
    delivered: list[int]  # indexes of events
    extra: int


NOTHING = Pairing(0, -1, 0, False, None)


def _delivers(event: Event, play: Play) -> bool:
    return event.order is not None and event.is_whole and play.cue_in == 0 and play.cue_out >= event.frames


def pair(events: list[Event], plays: Iterable[Play]) -> Outcome:
    starts = [event.start for event in events]
    scheduled = {event.media for event in events}
    best = [NOTHING]  # best[n] uses the first n events. It grows as later events come within reach.
    seen = released = 0
    for play in plays:
        seen += 1
        if play.media not in scheduled:
            continue
        first = bisect_left(starts, play.start - TOLERANCE)
        stop = bisect_right(starts, play.start + TOLERANCE)
        best.extend([best[-1]] * (stop + 1 - len(best)))
        # No later play can reach these events, so their dead ends may be freed.
        best[released:first] = [NOTHING] * (first - released)
        released = first
        without_play = leader = best[first]
        for index in range(first, stop):
            event, rival = events[index], best[index + 1]
            if rival.score >= leader.score:
                leader = rival
            if event.media == play.media:
                delivers = _delivers(event, play)
                score = without_play.score + PAIR + delivers * DELIVERY - abs(event.start - play.start)
                if score > leader.score:
                    leader = Pairing(score, index, play.start, delivers, without_play)
            best[index + 1], without_play = leader, rival
    return _unwind(best[-1], len(events), seen)


def _unwind(pairing: Pairing, events: int, plays: int) -> Outcome:
    played: list[int | None] = [None] * events
    delivered = []
    while pairing.earlier is not None:
        played[pairing.event] = pairing.played
        if pairing.delivers:
            delivered.append(pairing.event)
        plays -= 1
        pairing = pairing.earlier
    return Outcome(played, delivered[::-1], plays)
