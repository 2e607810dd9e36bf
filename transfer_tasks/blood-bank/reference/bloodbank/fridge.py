# engram-canary-6e4d01f8-9e0e-4877-8c81-757d2d9410f8
"""A ward fridge. It remembers its last custody of each bag, so that old paper cannot bring one back.

Its events are kept for good, since a bank that was restored has to be told them all again.
"""

import json
from functools import partial

from bloodbank import schema
from bloodbank.chains import merge_grant, new_grants, revoked_grant, signatures
from bloodbank.fields import Fields, Json, Refusal, require
from bloodbank.letters import BANK, TRUST_SECONDS, is_news, opened
from bloodbank.serology import Blood, recipient_of, suits
from bloodbank.storage import Action, Row, Store, mount
from plumbing import Router


def _unpack(row: Row) -> Json:
    return {**dict(row), "trail": json.loads(row["trail"]), "news": json.loads(row["news"])}


def _keep(db: Store, bag: Json, held: bool) -> None:
    trail, news = json.dumps(bag["trail"]), json.dumps(bag["news"])
    db.put("custody", id=bag["id"], loan=bag["loan"], trail=trail, news=news, held=held)


def _held(db: Store, id: str) -> Json:
    row = db.find("custody", id)
    if not row or not row["held"]:
        raise Refusal("gone")
    return _unpack(row)


def _report(db: Store, kind: str, bag: Json, **details: object) -> None:
    event = {"kind": kind, "id": bag["id"], "loan": bag["loan"], "trail": bag["trail"], **details}
    db.put("events", body=json.dumps(event | {"era": db.counter("era")}))


def _receive(db: Store, offered: Json) -> bool:
    """Take in what a letter or slip says of a bag. True if that makes the fridge its holder."""
    row = db.find("custody", offered["id"])
    if not row or row["loan"] < offered["loan"]:
        _keep(db, offered, held=True)
        return True
    known = _unpack(row)
    news = max(known["news"], offered["news"], key=lambda told: told["letter"])
    if known["loan"] > offered["loan"]:
        # A restored bank may have newer facts on an older loan.
        _keep(db, {**known, "news": news | {"written": known["news"]["written"]}}, held=known["held"])
        return False
    arrives = len(offered["trail"]) > len(known["trail"])
    _keep(db, {**(offered if arrives else known), "news": news}, held=arrives or known["held"])
    return arrives


def _enter_era(db: Store, era: int) -> None:
    db.set_counter("era", era)
    for kind in ("patient", "grant"):
        for row in db.all(f"SELECT * FROM {kind}s"):
            db.put("events", body=json.dumps({"kind": kind, kind: dict(row)}))


def _catch_up(db: Store, letter: Json) -> None:
    db.set_counter("letter_read", letter["number"])
    db.set_counter("trusted_until", letter["written"] + TRUST_SECONDS)
    db.set_counter("events_heard", letter["events_heard"])
    for id in letter["fridges"]:
        db.put("neighbours", id=id)
    for patient in letter["patients"]:
        if is_news(db, patient):
            db.put("patients", **patient)
    for grant in letter["grants"]:
        merge_grant(db, grant)


def _read_bank_letter(db: Store, letter: Json) -> None:
    if letter["era"] < db.counter("era"):
        return
    if letter["era"] > db.counter("era"):
        _enter_era(db, letter["era"])
    if letter["number"] > db.counter("letter_read"):
        _catch_up(db, letter)
    # Even an overtaken letter may be the newest to tell of a bag that has been away in between.
    for told in letter["bags"]:
        if _receive(db, told):
            _report(db, "moved", told)
        bag = _unpack(db.get("custody", told["id"]))
        if told["wanted"] and bag["held"] and bag["loan"] == told["loan"]:
            _keep(db, bag, held=False)
            _report(db, "returned", bag)


def read_post(name: str, db: Store, request: Fields) -> None:
    letter = opened(request, name)
    if "handed" not in letter:
        _read_bank_letter(db, letter)
    for bag in letter.get("handed", []):
        if _receive(db, bag):
            _report(db, "moved", bag)


def write_letter(name: str, db: Store, _: Fields) -> Json:
    unheard = db.all("SELECT n, body FROM events WHERE n > ? ORDER BY n", db.counter("events_heard"))
    events = [(n, json.loads(body)) for n, body in unheard]
    position = {counter: db.counter(counter) for counter in ("era", "letter_read")}
    return {"letter": {"to": BANK, "from": name, "events": events, **position}}


def hand_over(name: str, db: Store, request: Fields) -> Json:
    receiver, ids = request.name("to"), request.names("bags")
    require(receiver != name)
    db.get("neighbours", receiver)
    bags = [_held(db, id) for id in ids]
    for bag in bags:
        bag["trail"].append([receiver, db.now])
        _keep(db, bag, held=False)
        _report(db, "moved", bag)
    return {"slip": {"to": receiver, "handed": bags}}


def issue(db: Store, request: Fields) -> None:
    patient, ids = request.name("patient"), request.names("bags")
    require(db.now < db.counter("trusted_until"), "stale")
    recipient = recipient_of(db.get("patients", patient))
    bags = [_held(db, id) for id in ids]
    for news in (bag["news"] for bag in bags):
        require(db.now < news["written"] + TRUST_SECONDS, "stale")
        require(db.now < news["expires"], "expired")
        require(not news["recalled"], "recalled")
        require(suits(Blood(*news["blood"]), recipient), "unsuitable")
    signed = signatures(db, request, (Blood(*bag["news"]["blood"]).product for bag in bags))
    for bag in bags:
        _keep(db, bag, held=False)
        _report(db, "issued", bag, patient=patient, at=db.now, signed=signed)


def stock(db: Store, _: Fields) -> Json:
    held = {id: json.loads(news) for id, news in db.all("SELECT id, news FROM custody WHERE held = 1")}
    dated = sorted((news["expires"], id) for id, news in held.items() if not news["recalled"])
    return {"bags": [id for expires, id in dated if expires > db.now]}


def _take_grants(db: Store, grants: list[Json]) -> None:
    for grant in grants:
        merge_grant(db, grant)
        db.put("events", body=json.dumps({"kind": "grant", "grant": grant}))


def fridge_routes(name: str) -> Router:
    actions: dict[str, Action] = {
        "POST /post": partial(read_post, name),
        "POST /letter *": partial(write_letter, name),
        "POST /handovers": partial(hand_over, name),
        "POST /issues": issue,
        "GET /stock": stock,
        "POST /grants": lambda db, request: _take_grants(db, new_grants(db, request)),
        "POST /revocations": lambda db, request: _take_grants(db, [revoked_grant(db, request)]),
    }
    router, db = Router(), Store(schema.FRIDGE)
    for route, action in actions.items():
        mount(router, db, route, action)
    return router
