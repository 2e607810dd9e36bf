# engram-canary-b8f4667f-556c-4222-9814-94a8d32f69b2
"""Writes about people and their rulings. Each ruling says how to put it into force and take it out."""

from collections.abc import Callable

from examhall import bodies, tree
from examhall.deeds import Caller, Occasion, deed
from examhall.hall import Sitting
from examhall.logins import Mixup
from examhall.refusals import Conflict, Invalid, known
from examhall.stopwatch import Move


def _stretch(body: bodies.Pause | bodies.Doubt | bodies.Mixup) -> tuple[int, int]:
    if body["from"] >= body["to"]:
        raise Invalid("an empty stretch")
    return body["from"], body["to"]


def _switched(index: tree.Tree, body: bodies.Pause | bodies.Doubt, stands: bool) -> tree.Tree:
    key = body["from"], body["id"]
    return tree.plus(index, key, body["to"]) if stands else tree.minus(index, key)


def _rule_on(on: Occasion, ruling: str, name: str, alter: Callable[[Sitting, bool], None]) -> None:
    sitting = on.hall.sitting_for(on.person, name)

    def enforce(stands: bool) -> None:
        alter(sitting, stands)
        on.hall.touched.add(name)

    on.hall.staff.rule(on.person, ruling, on.now, enforce)


@deed("/pauses", Caller.STAFF)
def pause(on: Occasion, body: bodies.Pause) -> None:
    bodies.just_one(body["room"], body["sitting"])
    begin, end = _stretch(body)

    def stop_sitting(sitting: Sitting, stands: bool) -> None:
        sitting.watch.pauses = _switched(sitting.watch.pauses, body, stands)

    def stop_room(stands: bool) -> None:
        room = on.hall.rooms[str(body["room"])]
        room.pauses = _switched(room.pauses, body, stands)
        on.hall.touched.update(tree.meeting(room.occupants, begin, end))

    if body["sitting"]:
        _rule_on(on, body["id"], body["sitting"], stop_sitting)
    elif body["room"]:
        on.person.must_have(body["room"])
        on.hall.staff.rule(on.person, body["id"], on.now, stop_room)


@deed("/extensions", Caller.STAFF)
def extend(on: Occasion, body: bodies.Extension) -> None:
    def alter(sitting: Sitting, stands: bool) -> None:
        sitting.watch.budget += body["amount"] if stands else -body["amount"]

    _rule_on(on, body["id"], body["sitting"], alter)


@deed("/moves", Caller.STAFF)
def move(on: Occasion, body: bodies.Move) -> None:
    on.person.must_have(body["room"])

    def alter(sitting: Sitting, stands: bool) -> None:
        change = Move(body["at"], body["id"], on.hall.rooms[body["room"]])
        others = [other for other in sitting.watch.moves if other != change]
        sitting.watch.moves = sorted([*others, change]) if stands else others

    _rule_on(on, body["id"], body["sitting"], alter)


@deed("/bans", Caller.STAFF)
def ban(on: Occasion, body: bodies.Ban) -> None:
    def alter(sitting: Sitting, stands: bool) -> None:
        sitting.bans += 1 if stands else -1

    _rule_on(on, body["id"], body["sitting"], alter)


@deed("/claims", Caller.STAFF)
def claim(on: Occasion, body: bodies.Claim) -> None:
    def alter(sitting: Sitting, stands: bool) -> None:
        sitting.claims[body["group"]] += 1 if stands else -1
        sitting.exam.admissions.set_groups(sitting.name, +sitting.claims)

    _rule_on(on, body["id"], body["sitting"], alter)


@deed("/mixups", Caller.STAFF)
def mix_up(on: Occasion, body: bodies.Mixup) -> None:
    begin, end = _stretch(body)
    entered = on.hall.sitting_for(on.person, body["sitting"])
    really = on.hall.sitting_for(on.person, body["really"])
    if entered.exam is not really.exam:
        raise Conflict("different exams")
    mixup = Mixup(body["id"], entered.login, really.login, begin, end)

    def enforce(stands: bool) -> None:
        on.hall.touched |= entered.login.holders(begin, end)
        entered.login.set_mixup(mixup, stands)
        on.hall.touched |= entered.login.holders(begin, end)

    on.hall.staff.rule(on.person, body["id"], on.now, enforce)


@deed("/doubts")
def doubt(on: Occasion, body: bodies.Doubt) -> None:
    begin, end = _stretch(body)
    beacon = on.hall.fleet.registered_beacon(body["beacon"])

    def enforce(stands: bool) -> None:
        beacon.doubts = _switched(beacon.doubts, body, stands)
        on.hall.fleet.weigh(beacon, beacon.between(begin, end))

    on.hall.staff.rule(on.person, body["id"], on.now, enforce)


@deed("/rulings/{subject}/withdraw", Caller.STAFF)
def withdraw(on: Occasion, body: bodies.Nothing) -> None:
    on.hall.staff.withdraw(on.person, on.subject, on.now)


@deed("/staff", Caller.STAFF)
def appoint(on: Occasion, body: bodies.Appointment) -> None:
    on.hall.staff.appoint(on.person, body["id"], body["token"], body["rooms"], body["until"])


@deed("/staff/{subject}/token", Caller.STAFF)
def replace_token(on: Occasion, body: bodies.NewToken) -> None:
    holder = known(on.hall.staff.people, on.subject)
    on.person.must_be_or_outrank(holder)
    on.hall.staff.give_token(holder, body["token"])


@deed("/staff/{subject}/dismiss", Caller.STAFF)
def dismiss(on: Occasion, body: bodies.Dismissal) -> None:
    leaver = known(on.hall.staff.people, on.subject)
    on.person.must_be_or_outrank(leaver.boss)
    on.hall.staff.dismiss(leaver, body["since"])
