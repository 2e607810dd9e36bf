# engram-canary-6e4d01f8-9e0e-4877-8c81-757d2d9410f8
"""Promises, their cover, and the guard that keeps it."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager

from bloodbank.fields import PRODUCTS, Fields, Json, Refusal, require
from bloodbank.matching import Claim, Matching, Need, Unit, meets, witness
from bloodbank.serology import Blood, Recipient, recipient_of
from bloodbank.storage import Row, Store


def usable(db: Store, products: Collection[str]) -> list[Unit]:
    query = """SELECT expires, id, groups, antigens, watched, ml FROM bags INDEXED BY bags_usable
        WHERE state = 'stock' AND recalled = 0 AND product = ? AND expires > ?"""
    return [
        Unit(expires, id, Blood(product, groups, antigens, watched), ml)
        for product in products
        for expires, id, groups, antigens, watched, ml in db.all(query, product, db.now)
    ]


def open_claims(db: Store) -> list[Claim]:
    rows = db.all(
        """SELECT p.id, product, ml, until, owed, blood_group, antibodies, avoid
        FROM promises p INDEXED BY promises_open CROSS JOIN patients ON patients.id = p.patient
        WHERE owed > 0 AND until > ? ORDER BY urgent DESC, urgent * until, n""",
        db.now,
    )
    return [
        Claim(id, Need(product, Recipient(*recipient), ml), until, owed)
        for id, product, ml, until, owed, *recipient in rows
    ]


def _units_for(db: Store, claims: list[Claim]) -> list[Unit]:
    return usable(db, {claim.need.product for claim in claims})


def _cover(db: Store) -> dict[str, int]:
    claims = open_claims(db)
    return Matching(_units_for(db, claims), claims).cover


@contextmanager
def keeping_cover(db: Store, served: str | None = None, force: bool = False) -> Iterator[None]:
    before = {} if force else _cover(db)
    yield
    after = _cover(db) if before else {}
    if harmed := sorted(id for id, cover in before.items() if id != served and after[id] < cover):
        raise Refusal("promised", promises=harmed)


def accept(db: Store, request: Fields) -> None:
    new = request.records("promises")
    for id, promise in new.items():
        db.add(
            "promises",
            id,
            product=promise.one_of("product", PRODUCTS),
            owed=promise.number("count", 1, 1000),
            until=promise.number("until", db.now + 1),
            ml=promise.ml(default=1),
            urgent=promise.flag("urgent"),
            patient=db.get("patients", promise.name("patient"))["id"],
        )
    claims = open_claims(db)
    units = _units_for(db, claims)
    cover = Matching(units, claims).cover
    for rank, claim in enumerate(claims):
        if claim.id in new and cover[claim.id] < claim.owed:
            raise Refusal("short", promise=claim.id, witness=witness(units, claims[:rank], claim))


def cancel(db: Store, _: Fields, id: str) -> None:
    db.change("promises", db.get("promises", id)["n"], owed=0)


def listing(db: Store, _: Fields) -> Json:
    claims = open_claims(db)
    cover = Matching(_units_for(db, claims), claims).cover
    return {"promises": [{"id": claim.id, "left": claim.owed, "cover": cover[claim.id]} for claim in claims]}


def named_promise(db: Store, request: Fields, count: int) -> Row | None:
    """The promise that an issue of so many bags is to be set against."""
    if not request.has("promise"):
        return None
    promise = db.get("promises", request.name("promise"))
    is_open = promise["owed"] >= count and promise["until"] > db.now
    require(is_open and promise["patient"] == request.name("patient"), "conflict")
    return promise


def choices(db: Store, request: Fields) -> Json:
    product = request.one_of("product", PRODUCTS)
    recipient = recipient_of(db.get("patients", request.name("patient")))
    promise = named_promise(db, request, 1)
    require(not promise or promise["product"] == product, "conflict")
    served, ml, until = (promise["id"], promise["ml"], promise["until"]) if promise else (None, 1, 0)
    units = usable(db, [product])
    claims = [claim for claim in open_claims(db) if claim.need.product == product]
    spare = Matching(units, claims).spare(served)
    need = Need(product, recipient, ml)
    fitting = (unit for unit in sorted(units) if unit.expires >= until and meets(unit.blood, unit.ml, need))
    return {"bags": [unit.id for unit in fitting if unit.id in spare]}
