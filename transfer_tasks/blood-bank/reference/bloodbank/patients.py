# engram-canary-6e4d01f8-9e0e-4877-8c81-757d2d9410f8
"""Patients' details, and what follows when they change."""

from bloodbank.fields import GROUPS, Fields, Json
from bloodbank.incidents import judge
from bloodbank.letters import is_news
from bloodbank.lineage import refresh
from bloodbank.serology import words
from bloodbank.storage import Store


def _watch(db: Store, donors: list[str]) -> None:
    """Bags carry the names of avoided donors alone, since a pool can have thousands of others."""
    for donor in donors:
        if not db.find("watched_donors", donor):
            db.put("watched_donors", id=donor)
            refresh(db, db.column("SELECT n FROM bags WHERE donor = ?", donor))


def _store(db: Store, details: Json) -> None:
    db.put("patients", **details)
    _watch(db, details["avoid"].split())
    for n in db.column("SELECT n FROM bags WHERE patient = ?", details["id"]):
        judge(db, n)


def record(db: Store, request: Fields) -> None:
    version = db.tick()
    for id, patient in request.records("patients").items():
        details = {
            "blood_group": patient.one_of("group", GROUPS),
            "antibodies": words(patient.names("antibodies", optional=True)),
            "avoid": words(patient.names("avoid", optional=True)),
        }
        _store(db, {"id": id, "recorded": version, "version": version, **details})


def recover(db: Store, details: Json) -> None:
    """Take back what a fridge remembers. `recorded` ranks the details; `version` gets them sent on."""
    if is_news(db, details):
        _store(db, details | {"version": db.tick()})


def show(db: Store, _: Fields, id: str) -> Json:
    patient = db.get("patients", id)
    return {
        "group": patient["blood_group"],
        "antibodies": patient["antibodies"].split(),
        "avoid": patient["avoid"].split(),
        "bags": sorted(db.column("SELECT id FROM bags WHERE patient = ?", id)),
    }
