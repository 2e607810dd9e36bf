# engram-canary-b8f4667f-556c-4222-9814-94a8d32f69b2
"""Writes about desks, beacons and seals."""

from typing import Any

from examhall import bodies
from examhall.deeds import Caller, Occasion, deed
from examhall.refusals import known, unused


@deed("/desks")
def register_desk(on: Occasion, body: bodies.NewDesk) -> None:
    since = on.now if body["since"] is None else body["since"]
    on.hall.fleet.add_desk(unused(on.hall.fleet.desks, body["id"]), body["secret"], since)


@deed("/desks/{subject}/events", Caller.DESK)
def upload(on: Occasion, body: bodies.Upload) -> dict[str, Any]:
    for event in body["events"]:
        bodies.just_one(event["answer"], event["stamp"])
    on.hall.fleet.receive(on.hall.fleet.desks[on.subject], body["events"])
    return {"receipt": on.hall.notary.acknowledge(on.subject, on.digest, on.now)}


@deed("/desks/{subject}/secret", Caller.DESK)
def change_desk_secret(on: Occasion, body: bodies.NewSecret) -> None:
    on.hall.fleet.desks[on.subject].change_secret(body["secret"])


@deed("/desks/{subject}/retire")
def retire(on: Occasion, body: bodies.Nothing) -> None:
    known(on.hall.fleet.desks, on.subject).retired = True


@deed("/desks/{subject}/drift")
def set_drift(on: Occasion, body: bodies.Drift) -> None:
    on.hall.fleet.set_drift(known(on.hall.fleet.desks, on.subject), body["drift"])


@deed("/beacons")
def register_beacon(on: Occasion, body: bodies.Keyholder) -> None:
    beacon = on.hall.fleet.beacon(body["id"])
    on.hall.fleet.weigh(beacon, beacon.add_secret(0, body["secret"]))


@deed("/beacons/{subject}/secrets")
def add_beacon_secret(on: Occasion, body: bodies.BeaconSecret) -> None:
    beacon = on.hall.fleet.registered_beacon(on.subject)
    on.hall.fleet.weigh(beacon, beacon.add_secret(body["from"], body["secret"]))


@deed("/seals")
def make_seal(on: Occasion, body: bodies.Keyholder) -> None:
    on.hall.notary.add_seal(body["id"], body["secret"])


@deed("/seals/{subject}/leak")
def report_leak(on: Occasion, body: bodies.Nothing) -> None:
    on.hall.notary.leak(on.subject)
