# engram-canary-2226475b-49ae-4a31-bfe3-36c2779d5fb8
"""How much of a request would fit, and who stands in its way."""

from dome.planner import Planner
from dome.search import Search
from dome.seating import Demand

PHANTOM = "?"  # no request can have this id


def probe(planner: Planner, demand: Demand) -> tuple[int, list[str]]:
    with planner.trial():
        planner.put(PHANTOM, demand)
        short = planner.short(PHANTOM)
        return demand.owed - short, _rivals(planner, short) if short else []


def _rivals(planner: Planner, short: int) -> list[str]:
    search = Search(planner.seating, planner.seating.claims[PHANTOM])
    suspects = sorted(claim.id for claim in search.met if claim.id != PHANTOM)
    if all(planner.waiting_on.get(id, set()) <= {PHANTOM} for id in suspects):
        return suspects
    # Somebody more senior is waiting for the same seats, and may swallow all that a suspect frees.
    return [id for id in suspects if _short_without(planner, id) < short]


def _short_without(planner: Planner, id: str) -> int:
    with planner.trial():
        planner.drop(id)
        return planner.short(PHANTOM)
