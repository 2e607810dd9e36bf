# engram-canary-6e4d01f8-9e0e-4877-8c81-757d2d9410f8
"""Bags that are away, and the bank's side of the letters.

Each letter lists every bag believed to be at the fridge, and whatever else the fridge has not yet
confirmed. Custody is ordered by the loan's number, and then by the length of its trail of handovers.
"""

import json

from bloodbank import patients
from bloodbank.cold import interpose, relocate
from bloodbank.fields import Fields, Json, require
from bloodbank.incidents import review_signatures, take_grants
from bloodbank.letters import BANK, TRUST_SECONDS, opened
from bloodbank.lineage import donors_in, node
from bloodbank.promises import keeping_cover
from bloodbank.serology import words
from bloodbank.shelves import in_state, record_issue, usable_bags
from bloodbank.storage import Row, Store

HATCH = "hatch"
Trail = list[tuple[str, int]]  # each holder on one loan, and since when


def register(db: Store, request: Fields) -> None:
    require(request.name("id") != HATCH, "conflict")
    db.add("fridges", request.name("id"))


def open_loan(db: Store, n: int, holder: str, card: str | None = None, number: int | None = None) -> int:
    number = number or db.tick()
    db.change("bags", n, state="away", last_loan=number)
    db.put("loans", n=n, number=number, holder=holder, card=card, wanted=node(db, n)["last_asked"] > number)
    return number


def close_loan(db: Store, n: int, state: str = "stock") -> None:
    db.change("bags", n, state=state)
    db.run("DELETE FROM loans WHERE n = ?", n)


def _trail(db: Store, n: int, loan: int) -> Trail:
    row = db.one("SELECT stops FROM trails WHERE bag = ? AND loan = ?", n, loan)
    return json.loads(row["stops"]) if row else []


def _keep_trail(db: Store, n: int, loan: int, trail: Trail) -> None:
    db.put("trails", bag=n, loan=loan, began=trail[0][1], stops=json.dumps(trail))


def held_by(db: Store, holder: str) -> list[Row]:
    return db.all("SELECT * FROM loans CROSS JOIN bags USING (n) WHERE holder = ?", holder)


def lend(db: Store, request: Fields) -> None:
    holder, ids = request.name("fridge"), request.names("bags")
    require(holder == HATCH or db.find("fridges", holder), "unknown")
    with keeping_cover(db):
        for bag in usable_bags(db, ids):
            require(holder != HATCH or bag["product"] == "red", "unsuitable")
            _keep_trail(db, bag["n"], open_loan(db, bag["n"], holder), [(holder, db.now)])
            relocate(db, bag["n"], bag["product"], holder, db.now)


def ask_back(db: Store, request: Fields) -> None:
    for bag in in_state(db, request.names("bags"), "away"):
        db.change("loans", bag["n"], wanted=True)
        db.change("bags", bag["n"], last_asked=db.tick())


def is_exposed(db: Store, bag: Row) -> bool:
    if bag["state"] != "away" or not bag["recalled"]:
        return bool(bag["state"] == "missing" and bag["recalled"])
    [loan] = db.all("SELECT * FROM loans WHERE n = ?", bag["n"])
    if loan["holder"] == HATCH:
        return True
    warned = loan["warned_in"] and loan["warned_in"] <= db.get("fridges", loan["holder"])["letter_read"]
    return bool(db.now < loan["cleared_until"] and not warned)


def _tell_of(db: Store, bag: Row, letter: int) -> Json:
    if bag["recalled"]:
        db.change("loans", bag["n"], warned_in=bag["warned_in"] or letter)
    else:
        db.change("loans", bag["n"], warned_in=None, cleared_until=db.now + TRUST_SECONDS)
    news = {
        "letter": letter,
        "written": db.now,
        "expires": bag["expires"],
        "recalled": bag["recalled"],
        # All the donors, since it may be handed to a fridge that has newer lists of those to avoid.
        "blood": [bag["product"], bag["groups"], bag["antigens"], words(donors_in(db, bag))],
    }
    # The whole trail, since the bank may one day have to learn it back.
    trail = _trail(db, bag["n"], bag["number"])
    return {"id": bag["id"], "loan": bag["number"], "trail": trail, "news": news, "wanted": bag["wanted"]}


def write_letter(db: Store, _: Fields, id: str) -> Json:
    fridge, number = db.get("fridges", id), db.tick()
    unconfirmed = {
        table: [
            dict(row) for row in db.all(f"SELECT * FROM {table} WHERE version > ?", fridge["letter_read"])
        ]
        for table in ("patients", "grants")
    }
    letter = {
        "to": id,
        "era": db.counter("era"),
        "number": number,
        "written": db.now,
        "events_heard": fridge["events_heard"],
        "fridges": db.column("SELECT id FROM fridges"),
        "bags": [_tell_of(db, bag, number) for bag in held_by(db, id)],
    }
    return {"letter": letter | unconfirmed}


def _retrace(db: Store, bag: Row, loan: int, trail: Trail) -> bool:
    """Add the stops that are new to the bag's way. True if there were any."""
    n = bag["n"]
    fresh = trail[len(_trail(db, n, loan)) :]
    for holder, at in fresh:
        if not db.one("SELECT 1 FROM trails WHERE bag = ? AND loan > ? AND began <= ?", n, loan, at):
            interpose(db, n, bag["product"], holder, at)
    if fresh:
        _keep_trail(db, n, loan, trail)
    return bool(fresh)


def _follow(db: Store, event: Json) -> None:
    bag = db.find("bags", event["id"])
    if not bag:
        if event["kind"] == "issued":
            db.put("strays", id=event["id"], patient=event["patient"], issued_at=event["at"])
        return
    n, number, holder = bag["n"], event["loan"], event["trail"][-1][0]
    has_moved = _retrace(db, bag, number, event["trail"])
    if number > bag["last_loan"] and bag["state"] in ("away", "missing"):
        open_loan(db, n, holder, number=number)
        db.change("loans", n, cleared_until=db.counter("restored_at") + TRUST_SECONDS)
    if not db.one("SELECT 1 FROM loans WHERE n = ? AND number = ?", n, number):
        return
    if has_moved:
        db.change("loans", n, holder=holder, warned_in=None)
    if event["kind"] != "moved":
        # Nobody can say what became of a bag that went back to a bank which has since been restored.
        close_loan(db, n, "stock" if event["era"] == db.counter("era") else "missing")
    if event["kind"] == "issued":
        record_issue(db, n, event["patient"], event["at"], event["signed"])
        review_signatures(db, {n} if event["signed"] else set())


def read_letter(db: Store, request: Fields) -> None:
    letter = opened(request, BANK)
    fridge = db.get("fridges", letter["from"])
    if letter["era"] != db.counter("era"):
        return
    events = [event for number, event in letter["events"] if number > fridge["events_heard"]]
    take_grants(db, [event["grant"] for event in events if event["kind"] == "grant"])
    for event in events:
        if event["kind"] == "patient":
            patients.recover(db, event["patient"])
        elif event["kind"] != "grant":
            _follow(db, event)
    db.run(
        """UPDATE fridges SET letter_read = max(letter_read, ?), events_heard = max(events_heard, ?)
        WHERE id = ?""",
        letter["letter_read"],
        max((number for number, _ in letter["events"]), default=0),
        fridge["id"],
    )
