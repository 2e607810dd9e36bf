# engram-canary-6e4d01f8-9e0e-4877-8c81-757d2d9410f8
"""Bags coming in, being worked on, corrected and going out."""

from bloodbank.chains import signatures
from bloodbank.cold import relocate
from bloodbank.fields import GROUPS, PRODUCTS, Fields, Json, require
from bloodbank.incidents import judge
from bloodbank.lineage import children, donor_traits, inheritance, node, refresh
from bloodbank.promises import keeping_cover, named_promise, usable
from bloodbank.serology import blood_of, recipient_of, suits, words
from bloodbank.storage import Row, Store

POOL_LIFE = 24 * 3600


def in_state(db: Store, ids: list[str], state: str) -> list[Row]:
    bags = [db.get("bags", id) for id in ids]
    require(all(bag["state"] == state for bag in bags), "gone")
    return bags


def usable_bags(db: Store, ids: list[str]) -> list[Row]:
    bags = in_state(db, ids, "stock")
    require(all(bag["expires"] > db.now for bag in bags), "expired")
    require(not any(bag["recalled"] for bag in bags), "recalled")
    return bags


def _details(db: Store, donation: Fields) -> Json:
    drawn = donation.number("drawn", 0, db.now)
    return {
        "donor": donation.name("donor"),
        "groups": donation.one_of("group", GROUPS),
        "antigens": words(donation.names("antigens", optional=True)),
        "ml": donation.ml(),
        "drawn": drawn,
        "label": donation.number("expires", drawn + 1),
    }


def add_donation(db: Store, id: str, product: str, details: Json) -> int:
    traits = donor_traits(db, details["donor"], details["drawn"])
    return db.add("bags", id, product=product, state="stock", expires=details["label"], **details, **traits)


def book_in(db: Store, request: Fields) -> None:
    for id, donation in request.records("donations").items():
        product, place = donation.one_of("product", PRODUCTS), donation.name("place", "store")
        relocate(db, add_donation(db, id, product, _details(db, donation)), product, place, db.now)


def correct(db: Store, request: Fields) -> None:
    bag = db.get("bags", request.name("donation"))
    require(bag["donor"], "conflict")
    recorded = {
        **dict(bag),
        "group": bag["groups"],
        "antigens": bag["antigens"].split(),
        "expires": bag["label"],
    }
    given = {key: value for key, value in request.raw.items() if value is not None}
    details = _details(db, Fields(recorded | given))
    if details["ml"] != bag["ml"]:
        for vessel in children(db, bag):
            emptied = vessel["ml"] + details["ml"] - bag["ml"]
            require(emptied >= sum(filled["ml"] for filled in children(db, vessel)), "overdrawn")
            db.change("bags", vessel["n"], ml=emptied)
    db.change("bags", bag["n"], **details)
    refresh(db, [bag["n"]])


def _step(db: Store, step: Fields) -> None:
    sizes = {id: bag.ml() for id, bag in step.records("into").items()}
    old = usable_bags(db, step.names("from"))
    product, emptied = old[0]["product"], sum(bag["ml"] for bag in old)
    require(all(bag["product"] == product for bag in old), "mixed")
    require(sum(sizes.values()) <= emptied, "overdrawn")
    label = db.now + POOL_LIFE if len(old) > 1 else None
    traits = inheritance(old, label)
    vessel = db.put("bags", state="vessel", ml=emptied, label=label, **traits)
    for bag in old:
        db.change("bags", bag["n"], state="used", emptied_into=vessel)
        relocate(db, bag["n"], product, None, db.now)
    for id, ml in sizes.items():
        n = db.add("bags", id, product=product, ml=ml, state="stock", filled_from=vessel, **traits)
        relocate(db, n, product, old[0]["place"], db.now)


def work(db: Store, request: Fields) -> None:
    with keeping_cover(db):
        for step in request.objects("steps"):
            _step(db, step)


def record_issue(db: Store, n: int, patient: str, at: int, signed: str | None) -> None:
    relocate(db, n, node(db, n)["product"], None, at)
    db.change("bags", n, state="issued", patient=patient, issued_at=at, signed=signed)
    judge(db, n)


def issue(db: Store, request: Fields) -> None:
    ids, force = request.names("bags"), request.flag("force")
    patient = db.get("patients", request.name("patient"))
    promise = named_promise(db, request, len(ids))
    bags = usable_bags(db, ids)
    require(all(suits(blood_of(bag), recipient_of(patient)) for bag in bags), "unsuitable")
    signed = signatures(db, request, (bag["product"] for bag in bags))
    with keeping_cover(db, promise["id"] if promise else None, force):
        for bag in bags:
            require(not promise or _is_as_promised(bag, promise), "unsuitable")
            record_issue(db, bag["n"], patient["id"], db.now, signed)
        if promise:
            db.change("promises", promise["n"], owed=promise["owed"] - len(bags))


def _is_as_promised(bag: Row, promise: Row) -> bool:
    ample = bag["ml"] >= promise["ml"] and bag["expires"] >= promise["until"]
    return bool(ample and bag["product"] == promise["product"])


def discard(db: Store, request: Fields) -> None:
    for bag in in_state(db, request.names("bags"), "stock"):
        db.change("bags", bag["n"], state="discarded")
        relocate(db, bag["n"], bag["product"], None, db.now)


def move(db: Store, request: Fields) -> None:
    place = request.name("place")
    for bag in in_state(db, request.names("bags"), "stock"):
        relocate(db, bag["n"], bag["product"], place, db.now)


def stock(db: Store, _: Fields) -> Json:
    return {"bags": [unit.id for unit in sorted(usable(db, PRODUCTS))]}
