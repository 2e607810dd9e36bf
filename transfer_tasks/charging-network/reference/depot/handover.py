# engram-canary-400fca66-9ae1-477c-9a20-173fe6bd918d
"""Moving a branch to a new controller while its chargers run on commands from the old one."""

from depot.curves import blend, flat, revive
from depot.forms import Form, Json, insist
from depot.pool import Neighbour, Offer
from depot.power import Power
from depot.wiring import MINIMUM, PHASES, Circuit, Command


def split(power: Power, name: str, top: Circuit, own: tuple[int, ...], now: int) -> Json:
    root = top.path[-1]
    insist(top.parent is root and name != power.pool.name and name not in power.pool.neighbours, "conflict")
    insist(not any(id in top.chargers for id in power.boxes), "conflict")
    rest = tuple(root.rating[phase] - own[phase] for phase in PHASES)
    for phase in PHASES:
        lasting = root.ceiling[phase].curve(now)[-1][1] - top.fallbacks[phase]
        insist(top.fallbacks[phase] <= own[phase] and max(lasting, MINIMUM) <= rest[phase], "overload")

    lent, borrowed = _opening_loans(root, top, own, now)
    cars = sorted((charger for charger in top.chargers.values() if charger.wish), key=lambda c: c.ticket)
    parcel = {
        "name": name,
        "from": power.pool.name,
        "members": sorted(power.pool.neighbours),
        "borrowed": lent,
        "lent": borrowed,
        "unreturned": [blend(now, _with_overrun, borrowed[p], root.slack(p, now)) for p in PHASES],
        "circuits": [{"id": root.id, "limit": list(own)}, *map(_described, power.site.branch(top))],
        "ratings": {circuit.id: circuit.rating for circuit in power.site.branch(top)},
        "chargers": [charger.plate.written() for charger in top.chargers.values()],
        "cars": [[charger.plate.id, charger.wish] for charger in cars],
        "radio": {
            id: [charger.acked, charger.sent_at, [command._asdict() for command in charger.commands]]
            for id, charger in top.chargers.items()
        },
    }
    power.shares.set_wishes(dict.fromkeys(cars, 0))
    for charger in top.chargers.values():
        power.shares.signs.note_bay(charger, present=False)
    power.site.remove_branch(top)
    root.rating = rest
    power.pool.neighbours[name] = Neighbour(borrowed=borrowed, offers={0: lent})
    return parcel


def _described(circuit: Circuit) -> Json:
    return {"id": circuit.id, "parent": circuit.path[1].id, "limit": list(circuit.installed_as)}


def _opening_loans(root: Circuit, top: Circuit, own: tuple[int, ...], now: int) -> tuple[Offer, Offer]:
    """Whichever side is already past its part starts out in debt to the other."""
    lent, borrowed = [], []
    for phase in PHASES:
        spare = blend(now, int.__sub__, flat(own[phase]), top.ceiling[phase].curve(now))
        lent.append(blend(now, lambda spare: max(-spare, 0), spare))
        slack = root.slack(phase, now)
        borrowed.append(blend(now, lambda spare, slack: max(spare - max(slack, 0), 0), spare, slack))
    return lent, borrowed


def _with_overrun(borrowed: int, slack: int) -> int:
    """While the root is over its limit, the new side must find itself over as well, or it could rise."""
    return borrowed + max(-slack, 0)


def adopt(power: Power, parcel: Json, now: int) -> None:
    site, form = power.site, Form(parcel)
    circuits = site.draft_circuits(form.forms("circuits"))
    site.add_circuits(circuits)
    for id, rating in parcel["ratings"].items():
        power.set_rating(circuits[id], tuple(rating))
    for charger in site.draft_chargers(form.forms("chargers"), {}):
        site.attach(charger, 0)
        power.shares.signs.note_bay(charger)
        charger.acked, charger.sent_at, commands = parcel["radio"][charger.plate.id]
        charger.commands = [Command.read(row) for row in commands]
        power.radio.recount(charger, now)
        power.shares.moved.add(charger.plate.id)
    power.shares.set_wishes({site.chargers[id]: wish for id, wish in parcel["cars"]})
    power.pool.name = parcel["name"]
    power.pool.meet(parcel["members"])
    borrowed, lent, unreturned = (
        [revive(curve) for curve in parcel[side]] for side in ("borrowed", "lent", "unreturned")
    )
    power.pool.neighbours[parcel["from"]] = Neighbour(
        borrowed=borrowed, unreturned=unreturned, offers={0: lent}
    )
