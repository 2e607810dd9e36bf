# engram-canary-6c70618b-d585-46d3-8290-908c905676c0
"""The cheapest passes for a film's showings.

Two passes that interleave can trade showings until one lies after the other, or wholly between two
neighbouring showings of the other. The second is only worth it when the inner pass has the shorter
`within`. So a cover is a row of *bundles*: a pass, with bundles of shorter deals in its gaps.
"""

from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

from playout import fields
from playout.feeds import Stretch
from playout.fields import Json, require
from playout.slots import slots_of_region
from playout.spans import clip
from playout.station import Station

MOST_DEALS = 4


class Deal(NamedTuple):
    within: int
    showings: int
    cents: int
    number: int


# The bundles in the gaps of a pass: the last, and then the others.
Nest = tuple["Bundle", "Nest"] | None


class Bundle(NamedTuple):
    """Covers the showings from `first` up to `stop`. Its own pass takes those that `nest` leaves."""

    cents: int
    first: int
    stop: int
    deal: int
    nest: Nest


def _bundles(deal: Deal, first: int, reach: int, inner: list[list[Bundle]]) -> list[Bundle]:
    """The bundles worth having around a pass that opens at `first` and cannot last until `reach`."""
    if deal.showings == 1 or first + deal.showings >= reach or not inner[first]:
        return [Bundle(deal.cents, first, min(reach, first + deal.showings), deal.number, None)]
    found = []
    # By the next showing to cover, then by how many the pass has taken: the least paid, and for what.
    ways: dict[int, dict[int, tuple[int, Nest]]] = {first + 1: {1: (deal.cents, None)}}
    for position in range(first + 1, reach):
        least = None
        for taken, (cents, nest) in sorted(ways.pop(position, {}).items()):
            if least is not None and cents >= least:
                continue
            least = cents
            stop = min(reach, position + deal.showings - taken)
            found.append(Bundle(cents, first, stop, deal.number, nest))
            if stop == reach:
                continue
            if taken + 1 < deal.showings:
                _offer(ways.setdefault(position + 1, {}), taken + 1, cents, nest)
            for bundle in inner[position]:
                if position + 1 < bundle.stop < reach:  # a pass for one could as well come afterwards
                    _offer(ways.setdefault(bundle.stop, {}), taken, cents + bundle.cents, (bundle, nest))
    return found


def _offer(ways: dict[int, tuple[int, Nest]], taken: int, cents: int, nest: Nest) -> None:
    if taken not in ways or cents < ways[taken][0]:
        ways[taken] = cents, nest


def _worthwhile(bundles: list[Bundle]) -> list[Bundle]:
    """Those that get further than every cheaper one."""
    kept: list[Bundle] = []
    for bundle in sorted(bundles, key=lambda bundle: (bundle.cents, -bundle.stop)):
        if not kept or bundle.stop > kept[-1].stop:
            kept.append(bundle)
    return kept


def cheapest_row(starts: list[int], deals: list[Deal]) -> Iterator[Bundle]:
    choices: list[list[Bundle]] = [[] for _ in starts]
    for deal in sorted(deals):
        for first, start in enumerate(starts):
            reach = bisect_left(starts, start + deal.within)
            choices[first] = _worthwhile(choices[first] + _bundles(deal, first, reach, choices))
    to_pay = [0] * (len(starts) + 1)
    best = {}
    for first in reversed(range(len(starts))):
        best[first] = min(choices[first], key=lambda bundle: bundle.cents + to_pay[bundle.stop])
        to_pay[first] = best[first].cents + to_pay[best[first].stop]
    position = 0
    while position < len(starts):
        yield best[position]
        position = best[position].stop


def _unpack(bundle: Bundle, starts: list[int]) -> Iterator[Json]:
    own: list[int] = []
    nest, stop = bundle.nest, bundle.stop
    while nest:
        inner, nest = nest
        yield from _unpack(inner, starts)
        own += starts[inner.stop : stop]
        stop = inner.first
    yield {"deal": bundle.deal, "starts": sorted(own + starts[bundle.first : stop])}


def _showings(station: Station, feed: str, media: str, name: str) -> Iterator[int]:
    day = station.day(name)
    for region, carried in Stretch(station, day.first, day.stop).sources(feed).items():
        for slot in slots_of_region(station, name, region):
            is_film = slot.media == media and not slot.is_break
            if is_film and (piece := next(clip(carried, slot.start, slot.stop), None)):
                yield piece[0]


def passes(station: Station, request: Json) -> Json:
    feed, media = station.feed(request), fields.media(request.get("media"))
    since, until = fields.day(request.get("from")), fields.day(request.get("to"))
    deals = [
        Deal(
            fields.whole(terms.get("within"), 1, 10**11),
            fields.whole(terms.get("showings"), 1, 10**6),
            fields.whole(terms.get("cents"), 1, 10**15),
            number,
        )
        for number, terms in enumerate(map(fields.record, fields.sequence(request.get("deals"), MOST_DEALS)))
    ]
    require(deals and since <= until)
    days = station.rows("SELECT day FROM plans WHERE day BETWEEN ? AND ?", since, until)
    starts = sorted(start for (day,) in days for start in _showings(station, feed, media, day))
    row = list(cheapest_row(starts, deals))
    bought = [each for bundle in row for each in _unpack(bundle, starts)]
    return {"cents": sum(bundle.cents for bundle in row), "passes": bought}
