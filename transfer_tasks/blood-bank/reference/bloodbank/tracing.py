# engram-canary-6e4d01f8-9e0e-4877-8c81-757d2d9410f8
"""Donors' accounts, and recalls."""

from collections import defaultdict
from fractions import Fraction

from bloodbank.fields import LAST_INSTANT, Fields, Json, require
from bloodbank.lineage import donors_in, refresh, whereabouts
from bloodbank.stays import note_recall
from bloodbank.storage import Row, Store

HEADINGS = {
    **dict.fromkeys(("stock", "away", "missing"), "held"),
    "issued": "issued",
    "discarded": "discarded",
    "vessel": "waste",
}


def _written(volumes: dict[str, Fraction]) -> dict[str, str]:
    return {name: str(volume) for name, volume in volumes.items()}


def bag_donors(db: Store, _: Fields, id: str) -> Json:
    return {"donors": _written(donors_in(db, db.get("bags", id)))}


def account(db: Store, _: Fields, id: str) -> Json:
    donations = db.all("SELECT * FROM bags WHERE donor = ?", id)
    require(donations, "unknown")
    totals = dict.fromkeys(HEADINGS.values(), Fraction(0))
    patients: dict[str, Fraction] = defaultdict(Fraction)
    for row, volume in whereabouts(db, donations):
        totals[HEADINGS[row["state"]]] += volume
        if row["patient"]:
            patients[row["patient"]] += volume
    given = sum(donation["ml"] for donation in donations)
    return {"given": str(given), **_written(totals), "patients": _written(patients)}


def _caught(db: Store, recall: Row) -> list[Row]:
    query = "SELECT * FROM bags WHERE donor = ? AND drawn >= ? AND drawn < ?"
    return db.all(query, recall["donor"], recall["start"], recall["stop"])


def recall(db: Store, request: Fields) -> None:
    id = request.name("id")
    start, stop = request.number("from", default=0), request.number("until", default=LAST_INSTANT + 1)
    require(start < stop or not request.has("from"))
    db.add("recalls", id, donor=request.name("donor"), start=start, stop=stop, standing=True)
    note_recall(db, id, request.name("donor"), start, stop)
    refresh(db, (donation["n"] for donation in _caught(db, db.get("recalls", id))))


def lift(db: Store, _: Fields, id: str) -> None:
    db.run("UPDATE recalls SET standing = 0 WHERE id = ?", id)
    db.run("DELETE FROM recalled_times WHERE recall = ?", id)
    refresh(db, (donation["n"] for donation in _caught(db, db.get("recalls", id))))


def report(db: Store, _: Fields, id: str) -> Json:
    terms = db.get("recalls", id)
    ends = [row for row, _ in whereabouts(db, _caught(db, terms))]
    return {
        "standing": bool(terms["standing"]),
        "bags": sorted(row["id"] for row in ends if HEADINGS[row["state"]] == "held"),
        "patients": sorted({row["patient"] for row in ends if row["patient"]}),
    }
