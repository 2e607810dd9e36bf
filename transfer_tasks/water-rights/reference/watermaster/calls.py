# engram-canary-ba0e813b-0945-40d6-9bd4-efe7d2408cc4
"""A call under the compact: what each right could give up at a point, and what it is asked for."""

from collections import Counter
from itertools import accumulate
from typing import NamedTuple

from watermaster import days
from watermaster.days import Span
from watermaster.edition import Edition
from watermaster.entries import Terms
from watermaster.levies import Offer, levies
from watermaster.slugs import in_force
from watermaster.standing import Deferrals, Standing, standings


class Source(NamedTuple):
    """What one right can give from one slug."""

    standing: Standing
    right: str
    day: int
    volume: int


def _passing(edition: Edition, point: str, span: Span) -> tuple[list[int], list[list[Source]]]:
    """For each of the point's days, its flow and the sources in the order in which they give."""
    (district,) = edition.districts
    basin, atlas = district.basin, edition.atlas
    above = {point}
    for name in basin.lead:
        if basin.points[name]["downstream"] in above:
            above.add(name)
    rights = {name: right for name, right in basin.rights.items() if right["point"] in above}
    first, last = (day + basin.lead[point] for day in span)
    deals = atlas.agreements(rights, (first, last), forwards=True)
    turns = {first} | {slug for deal in deals for slug in (deal["from"], deal["to"] + 1)}
    known: dict[Deferrals, dict[str, Standing]] = {}
    flows, sources = [], []
    for slug in range(first, last + 1):
        if slug in turns and (deferrals := in_force(deals, slug)) not in known:
            involved = {name for pair in deferrals for name in pair} | rights.keys()
            known[deferrals] = standings({n: atlas.place("right", n).priority for n in involved}, deferrals)
        outcome, able = district.stored(slug), []
        for name, right in rights.items():
            account = outcome.accounts[name]
            comes_back = "returns" in right and right["returns"][0] in above
            if volume := account.taken - account.returned * comes_back:
                able.append(Source(known[deferrals][name], name, slug - basin.lead[right["point"]], volume))
        flows.append(outcome.flows[point])
        sources.append(sorted(able, reverse=True))
    return flows, sources


def _offers(sources: list[list[Source]]) -> list[Offer]:
    # No exchange moves more than a unit on each day, so this base puts a standing above all later ones.
    juniors_first = sorted({source.standing for able in sources for source in able}, reverse=True)
    price = {standing: (len(sources) + 1) ** place for place, standing in enumerate(juniors_first)}
    offers = []
    for able in sources:
        volumes: Counter[int] = Counter()
        for source in able:
            volumes[price[source.standing]] += source.volume
        offers.append(list(volumes.items()))
    return offers


def _droughts(lacks: list[int], width: int) -> list[range]:
    """Groups of runs that lack water. No day is in two of them."""
    spells = days.merged([(run, run + width - 1) for run, lack in enumerate(lacks) if lack])
    return [range(opens, closes + 1) for opens, closes in spells]


def cuts(edition: Edition, point: str, span: Span, width: int, owed: int) -> list[Terms]:
    flows, sources = _passing(edition, point, span)
    passed = [0, *accumulate(flows)]
    offered = [0, *accumulate(sum(source.volume for source in able) for able in sources)]
    lacks = [
        max(0, min(owed - passed[run + width] + passed[run], offered[run + width] - offered[run]))
        for run in range(len(flows) - width + 1)
    ]
    found = []
    for spell in _droughts(lacks, width):
        during = sources[spell.start : spell.stop]
        dues = levies(_offers(during), lacks[spell.start : spell.stop - width + 1])
        for able, due in zip(during, dues, strict=True):
            for source in able:
                if volume := min(due, source.volume):
                    found.append((source.day, source.right, volume))
                    due -= volume
    return [
        {"day": days.written(day), "right": name, "volume": volume} for day, name, volume in sorted(found)
    ]
