# engram-canary-400fca66-9ae1-477c-9a20-173fe6bd918d
"""Carrying on from an old copy, among chargers, boxes and neighbours that have forgotten nothing."""

from depot.curves import Tally, before, blend, flat, lowest_value
from depot.forms import Form, Json, as_count, as_name, insist
from depot.pool import TERM, Offer
from depot.power import Power
from depot.wiring import PHASES, Circuit, Command, Site

STEPS_A_SECOND = 200


def read_bill(row: Form) -> tuple[str, Json]:
    invoices = {}
    for card, fields in Form(row.fields.get("invoices")).fields.items():
        invoice = Form(fields).needing("lines")
        lines = [
            {"session": line.name("session"), "wh": _signed(line, "wh"), "value": _signed(line, "value")}
            for line in invoice.forms("lines")
        ]
        invoices[as_name(card)] = {"lines": lines, "cents": _signed(invoice, "cents")}
    return row.name("key"), {"number": row.count("number", 1), "invoices": invoices}


def _signed(form: Form, key: str) -> int:
    insist(type(form.fields.get(key)) is int)
    return int(form.fields[key])


def read_list(row: Form, site: Site) -> tuple[str, int, dict[str, int]]:
    caps = {as_name(id): as_count(wh) for id, wh in Form(row.fields.get("caps")).fields.items()}
    return site.ever_had(row.name("charger")), row.count("version", 1), caps


def doubt_current(power: Power, budgets: dict[str, int], now: int) -> None:
    """Count everything at the most that it can have been told, until it is heard from."""
    for id, charger in power.site.chargers.items():
        plate = charger.plate
        if box := power.boxes.get(id):
            box.budget, box.written_at = budgets[id], None
            charger.set_ceiling(flat(max(plate.amps, lowest_value(charger.ceiling))))
            continue
        # No run of the controller, however many were lost, can have counted faster than the clock.
        seq, end = max(now * STEPS_A_SECOND, charger.commands[-1].seq + 1), now + plate.hold
        charger.commands.append(Command(seq, ((0, plate.amps), (end, plate.fallback)), end, lost=True))
        power.radio.recount(charger, now)
        power.shares.moved.add(id)
    power.radio.suspects.update(power.site.circuits)
    if (root := power.site.root) and power.pool.neighbours:
        power.pool.forget(root, _lendable(root, now), now)


def _lendable(root: Circuit, now: int) -> Offer:
    """All of the own part, but for fallbacks at instants that no forgotten command reaches."""
    offer = []
    for phase in PHASES:
        free = Tally()
        free.add(flat(root.rating[phase]))
        for charger in root.chargers.values():
            if phase in charger.plate.phases:
                free.add(((0, 0), (now + charger.plate.hold, charger.plate.fallback)), -1)
        offer.append(blend(now, int.__mul__, before(now + TERM), free.curve(now)))
    return offer
