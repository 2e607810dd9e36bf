# engram-canary-6e4d01f8-9e0e-4877-8c81-757d2d9410f8
"""What stands against each issued bag, kept up to date as the facts change."""

from bloodbank.chains import DIRECTOR, Authority, merge_grant, new_grants, revoked_grant
from bloodbank.fields import LAST_INSTANT, PRODUCTS, Fields, Json, require
from bloodbank.serology import blood_of, recipient_of, suits, words
from bloodbank.storage import Store


def judge(db: Store, n: int) -> None:
    [bag] = db.all("SELECT * FROM bags WHERE n = ?", n)
    patient = db.find("patients", bag["patient"])
    findings = {
        "expired": bag["expires"] <= bag["issued_at"],
        "recalled": bag["recalled"],
        "unsuitable": patient and not suits(blood_of(bag), recipient_of(patient)),
        "unsigned": bag["badly_signed"],
    }
    reasons = words(reason for reason, found in findings.items() if found)
    if reasons != bag["reasons"]:
        db.change("bags", n, reasons=reasons)


def review_signatures(db: Store, bags: set[int]) -> None:
    verdicts: dict[tuple[str, int, str], bool] = {}
    for n in bags:
        [(product, at, signed)] = db.all("SELECT product, issued_at, signed FROM bags WHERE n = ?", n)
        if (product, at, signed) not in verdicts:
            first, second = signed.split()
            verdicts[product, at, signed] = second not in Authority(db, product, at).partners(first)
        db.change("bags", n, badly_signed=verdicts[product, at, signed])
        judge(db, n)


def take_grants(db: Store, grants: list[Json]) -> None:
    query = """SELECT n FROM bags INDEXED BY bags_signed
        WHERE signed IS NOT NULL AND product = ? AND issued_at >= ? AND issued_at < ?"""
    changes = [(grant["products"], merge_grant(db, grant)) for grant in grants]
    periods = {(product, *period) for products, period in changes for product in products.split()}
    review_signatures(db, {n for period in periods for n in db.column(query, *period)})


def grant(db: Store, request: Fields) -> None:
    take_grants(db, new_grants(db, request))


def revoke(db: Store, request: Fields) -> None:
    take_grants(db, [revoked_grant(db, request)])


def partners(db: Store, request: Fields) -> Json:
    at = request.raw.get("at", str(db.now))
    require(at.isascii() and at.isdigit() and len(at) < 20 and int(at) <= LAST_INSTANT)
    authority = Authority(db, request.one_of("product", PRODUCTS), int(at))
    return {"people": sorted(authority.partners(request.name("person")) - {DIRECTOR})}


def listing(db: Store, _: Fields) -> Json:
    rows = db.all(
        "SELECT id, patient, reasons FROM bags INDEXED BY bags_incidents WHERE reasons != '' ORDER BY id"
    )
    return {
        "incidents": [{"bag": id, "patient": patient, "reasons": why.split()} for id, patient, why in rows]
    }
