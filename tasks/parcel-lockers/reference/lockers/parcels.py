"""A parcel's way from a held door to its customer, or back."""

import secrets

from lockers import Denied
from lockers.call import ANYTHING, Call, Reply, open_to
from lockers.records import Parcel
from lockers.world import INSIDE, World

HOLD, LONGEST_HOLD, STAY = 15 * 60, 45 * 60, 72 * 3600
GUESSES, GUESS_WINDOW = 5, 600
FITS = {"S": "SM", "M": "ML", "L": "L"}


def refuse_if_known(world: World, id: str) -> None:
    if id in world.parcels and world.state(world.parcels[id]) != "lapsed":
        raise Denied("duplicate")


def _grant(call: Call, parcel: Parcel) -> Reply:
    parcel.hold, parcel.holder = secrets.token_hex(12), call.key.id
    site = call.world.site(parcel.site)
    site.used = True
    call.world.note(parcel, site)
    return {"door": parcel.door, "hold": parcel.hold, "until": parcel.until}


def _held(call: Call) -> Parcel:
    claim = (call.text("hold", ANYTHING), call.key.id)
    for parcel in call.world.parcels.values():
        if (parcel.hold, parcel.holder) == claim and call.world.state(parcel) == "reserved":
            return parcel
    raise Denied("no_hold")


def _unused_code(world: World, site: str) -> str:
    # A collected parcel's code is avoided while it could still come back to life.
    taken = {parcel.code for parcel in world.parcels_at(site) if world.now < (parcel.deadline or 0)}
    while (code := f"{secrets.randbelow(10**6):06}") in taken:
        pass
    return code


def _unlock(world: World, parcel: Parcel, step: str) -> Reply:
    site, door = world.site(parcel.site), world.door(parcel.site, parcel.door)
    parcel.step, door.last_parcel = step, parcel.id
    reply: Reply = {"door": parcel.door, "parcel": parcel.name}
    if site.sensors:
        site.openings += 1
        reply["opening"] = parcel.opening = site.openings
        door.openings.append(site.openings)
    world.note(parcel, site, door)
    return reply


@open_to("courier")
def reserve(call: Call) -> Reply:
    name, size, site = call.text("parcel"), call.text("size", "[SML]"), call.site(call.text("site"))
    refuse_if_known(call.world, f"{call.key.carrier}/{name}")
    doors = list(zip(site.sizes, call.world.door_states(site), strict=True))
    for fit in FITS[size]:
        if (fit, "free") in doors:
            parcel = Parcel(str(call.key.carrier), name, site.id, doors.index((fit, "free")) + 1)
            parcel.until, parcel.hold_limit = int(call.world.now) + HOLD, int(call.world.now) + LONGEST_HOLD
            return _grant(call, parcel)
    raise Denied("full")


@open_to("courier")
def extend(call: Call) -> Reply:
    parcel = _held(call)
    parcel.until = min(int(call.world.now) + HOLD, parcel.hold_limit)
    call.world.note(parcel)
    return {"until": parcel.until}


@open_to("courier")
def release(call: Call) -> Reply:
    parcel = _held(call)
    parcel.until = 0
    call.world.note(parcel)
    return {}


@open_to("courier")
def handover(call: Call) -> Reply:
    if call.world.state(parcel := call.parcel()) != "reserved":
        raise Denied("no_hold")
    return _grant(call, parcel)


@open_to("courier")
def deposit(call: Call) -> Reply:
    world, parcel = call.world, _held(call)
    if world.door_states(world.site(parcel.site))[parcel.door - 1] != "held":
        raise Denied("blocked")
    parcel.code, parcel.deadline = _unused_code(world, parcel.site), int(world.now) + STAY
    return _unlock(world, parcel, "deposit") | {"code": parcel.code, "deadline": parcel.deadline}


@open_to("courier")
def recode(call: Call) -> Reply:
    if call.world.state(parcel := call.parcel()) != "waiting":
        raise Denied("not_waiting")
    parcel.code = _unused_code(call.world, parcel.site)
    call.world.note(parcel)
    return {"code": parcel.code}


@open_to("courier")
def recall(call: Call) -> Reply:
    parcel = call.parcel()
    if call.world.state(parcel) not in INSIDE or call.world.now < (parcel.deadline or 0):
        raise Denied("not_due")
    return _unlock(call.world, parcel, "recall")


@open_to("courier")
def track(call: Call) -> Reply:
    parcel = call.parcel()
    return {"state": call.world.state(parcel)} | {
        key: vars(parcel)[key] for key in ("site", "door", "deadline")
    }


@open_to("kiosk")
def enter(call: Call) -> Reply:
    world, site, code = call.world, call.kiosk_site, call.text("code", ANYTHING)
    site.wrong_codes = [when for when in site.wrong_codes if world.now - when < GUESS_WINDOW]
    if len(site.wrong_codes) >= GUESSES:
        raise Denied("locked")
    for parcel in world.parcels_at(site.id):
        if parcel.code == code and world.now < (parcel.deadline or 0) and world.state(parcel) in INSIDE:
            return _unlock(world, parcel, "enter")
    site.wrong_codes.append(world.now)
    world.note(site)
    raise Denied("wrong_code")
