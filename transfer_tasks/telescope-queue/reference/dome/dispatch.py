# engram-canary-2226475b-49ae-4a31-bfe3-36c2779d5fb8
"""Choosing the exposures of the current slot: first the best outlook, and then as many as possible."""

from dome.planner import Planner
from dome.seating import Claim, Seating


def choose(planner: Planner, ready: set[str]) -> dict[str, str]:
    """The request for each instrument in the slot at the horizon, which the caller must then spend."""
    seating = planner.seating
    slot = seating.horizon
    seating.ready = ready
    for telescope, claim in list(seating.occupants.get(slot, {}).items()):
        if not seating.allows(claim, (slot, telescope)):
            seating.rise(claim, slot)
    planner.mend()
    for instrument in sorted(ready):
        idle = seating.equipment.telescope(instrument, slot)
        if idle and seating.occupant((slot, idle)) is None:
            _find_work(seating, idle, {idle})
    row = seating.occupants.get(slot, {})
    chosen = {seating.choices(claim, slot)[telescope]: claim.id for telescope, claim in row.items()}
    seating.ready = None
    return chosen


def _find_work(seating: Seating, idle: str, tried: set[str]) -> bool:
    """Bring a later exposure forward, if need be onto a telescope whose occupant moves to the idle one."""
    slot = seating.horizon
    movable = []
    for _, id in seating.windows.overlapping(slot, slot + 1):
        claim = seating.claims[id]
        if idle not in seating.choices(claim, slot):
            continue
        if slot in claim.seats:
            movable.append(claim)
        elif (later := _seat_to_trade(claim, slot)) is not None:
            seating.rise(claim, later)
            seating.sit(claim, (slot, idle))
            return True
    for claim in movable:
        former = claim.seats[slot]
        if former not in tried:
            tried.add(former)
            seating.rise(claim, slot)
            seating.sit(claim, (slot, idle))
            if _find_work(seating, former, tried):
                return True
            seating.rise(claim, slot)
            seating.sit(claim, (slot, former))
    return False


def _seat_to_trade(claim: Claim, slot: int) -> int | None:
    tonight = claim.night(slot)
    spare = claim.has_room(tonight)
    return next((later for later in claim.seats if spare or claim.night(later) == tonight), None)
