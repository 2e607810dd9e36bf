# engram-canary-b7b6d2c5-1928-4202-9105-f96935353c44
"""Best mends by trying every way to continue every duty, and the program's answers held against them."""

from functools import cache

from rulebook import gap, owed
from support import H, M, declined

NO_WAY = (float("inf"), 0), frozenset()


def filed_length(duty):
    return duty[-1].filed + duty[-1].block - duty[0].filed + 90 * M


def continued(duty, leg):
    """The duty that the leg is in when it follows `duty`, or None if the line would not be sound."""
    if duty and (duty[-1].to != leg.origin or gap(duty[-1], leg) < 20 * M):
        return None
    if duty and gap(duty[-1], leg) >= 6 * H:
        if gap(duty[-1], leg) - 90 * M < owed(filed_length(duty)):
            return None
        duty = ()
    duty = (*duty, leg)
    return duty if filed_length(duty) <= 13 * H - min(30 * M * len(duty[2:]), 2 * H) else None


def all_best(legs, own, fly, avoid):
    """The (moves, drops) of a best mend, and the legs that are in the line after at least one."""

    @cache
    def onward(duty, place):
        ways, dropped = [], 0
        for number in range(place, len(legs)):
            leg = legs[number]
            if leg.id not in avoid and (longer := continued(duty, leg)):
                (moves, drops), flown = onward(longer, number + 1)
                ways.append(((moves + dropped + (leg.id not in own), drops + dropped), flown | {leg.id}))
            if leg.id in fly:
                break
            dropped += leg.id in own
        else:
            ways.append(((dropped, dropped), frozenset()))
        least = min([cost for cost, _ in ways], default=NO_WAY[0])
        return least, frozenset().union(*(flown for cost, flown in ways if cost == least))

    return onward((), 0)


def applied(air, crew, moves):
    """The line after the moves, which must be real and must leave it sound."""
    own = {leg for member, leg in air.seats if member == crew}
    assert all(move["crew"] == crew and move["on"] == (move["leg"] not in own) for move in moves), moves
    assert len({move["leg"] for move in moves}) == len(moves)
    line, duty = own ^ {move["leg"] for move in moves}, ()
    for leg in sorted(air.legs[name] for name in line):
        duty = continued(duty, leg)
        assert duty, f"the mended line is not sound at {leg.id}"
    return line


def _posed(air, fly, avoid):
    legs, own = sorted(air.legs.values()), {leg for member, leg in air.seats if member == "ines"}
    query = {name: ",".join(given) for name, given in (("fly", fly), ("avoid", avoid)) if given}
    return legs, own, query, *all_best(legs, own, fly, avoid)


def mend(air, fly=(), avoid=()):
    """The program's mend for Ines as words like `+leg` and `-leg`, or None, once it is known to be right."""
    _, own, query, least, _ = _posed(air, fly, avoid)
    if least[0] == NO_WAY[0][0]:
        declined(air.control.ask("/crew/ines/mend", **query), "no_way")
        return None
    moves = air.control.read("/crew/ines/mend", **query)["moves"]
    line = applied(air, "ines", moves)
    assert line >= set(fly) and not line & set(avoid)
    assert (len(moves), len(own - line)) == least, (query, moves)
    return {"-+"[move["on"]] + move["leg"] for move in moves}


def prospects(air, fly=(), avoid=()):
    legs, own, query, least, possible = _posed(air, fly, avoid)
    if least[0] == NO_WAY[0][0]:
        declined(air.control.ask("/crew/ines/prospects", **query), "no_way")
        return None
    told = air.control.read("/crew/ines/prospects", **query)
    assert told["lost"] == [leg.id for leg in legs if leg.id in own and leg.id not in possible], query
    assert told["useful"] == [leg.id for leg in legs if leg.id in possible and leg.id not in own], query
    return told["lost"], told["useful"]
