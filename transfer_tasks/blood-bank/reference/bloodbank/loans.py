# engram-canary-6e4d01f8-9e0e-4877-8c81-757d2d9410f8
"""Bags that are away, and the bank's side of the letters.

Each letter lists every bag believed to be at the fridge, and whatever else the fridge has not yet
confirmed. Custody is ordered by the loan's number, and then by the length of its trail of handovers.
"""

from bloodbank.cold import relocate
from bloodbank.fields import Fields, Json, require
from bloodbank.incidents import review_signatures, take_grants
from bloodbank.letters import BANK, TRUST_SECONDS, opened
from bloodbank.lineage import donors_in
from bloodbank.promises import keeping_cover
from bloodbank.serology import words
from bloodbank.shelves import in_state, record_issue, usable_bags
from bloodbank.storage import Row, Store

HATCH = "hatch"


def register(db: Store, request: Fields) -> None:
    require(request.name("id") != HATCH, "conflict")
    db.add("fridges", request.name("id"))


def open_loan(db: Store, n: int, holder: str, card: str | None = None) -> None:
    db.change("bags", n, state="away")
    db.put("loans", n=n, number=db.tick(), holder=holder, card=card)


def close_loan(db: Store, n: int) -> None:
    db.change("bags", n, state="stock")
    db.run("DELETE FROM loans WHERE n = ?", n)


def held_by(db: Store, holder: str) -> list[Row]:
    return db.all("SELECT * FROM loans CROSS JOIN bags USING (n) WHERE holder = ?", holder)


def lend(db: Store, request: Fields) -> None:
    holder, ids = request.name("fridge"), request.names("bags")
    require(holder == HATCH or db.find("fridges", holder), "unknown")
    with keeping_cover(db):
        for bag in usable_bags(db, ids):
            require(holder != HATCH or bag["product"] == "red", "unsuitable")
            open_loan(db, bag["n"], holder)
            relocate(db, bag["n"], bag["product"], holder, db.now)


def ask_back(db: Store, request: Fields) -> None:
    for bag in in_state(db, request.names("bags"), "away"):
        db.change("loans", bag["n"], wanted=True)


def is_exposed(db: Store, bag: Row) -> bool:
    if bag["state"] != "away" or not bag["recalled"]:
        return False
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
    # The bank has the trail so far, so only its length matters.
    trail = [None] * bag["hops"]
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
        "number": number,
        "written": db.now,
        "events_heard": fridge["events_heard"],
        "fridges": db.column("SELECT id FROM fridges"),
        "bags": [_tell_of(db, bag, number) for bag in held_by(db, id)],
    }
    return {"letter": letter | unconfirmed}


def _follow(db: Store, event: Json) -> None:
    bag = db.get("bags", event["id"])
    n = bag["n"]
    loan = db.one("SELECT * FROM loans WHERE n = ? AND number = ?", n, event["loan"])
    if not loan:
        return
    for hops, (holder, at) in enumerate(event["trail"][loan["hops"] :], loan["hops"] + 1):
        relocate(db, n, bag["product"], holder, at)
        db.change("loans", n, holder=holder, hops=hops, warned_in=None)
    if event["kind"] != "moved":
        close_loan(db, n)
    if event["kind"] == "issued":
        record_issue(db, n, event["patient"], event["at"], event["signed"])
        review_signatures(db, {n} if event["signed"] else set())


def read_letter(db: Store, request: Fields) -> None:
    letter = opened(request, BANK)
    fridge = db.get("fridges", letter["from"])
    events = [event for number, event in letter["events"] if number > fridge["events_heard"]]
    take_grants(db, [event["grant"] for event in events if event["kind"] == "grant"])
    for event in events:
        if event["kind"] != "grant":
            _follow(db, event)
    db.run(
        """UPDATE fridges SET letter_read = max(letter_read, ?), events_heard = max(events_heard, ?)
        WHERE id = ?""",
        letter["letter_read"],
        max((number for number, _ in letter["events"]), default=0),
        fridge["id"],
    )
