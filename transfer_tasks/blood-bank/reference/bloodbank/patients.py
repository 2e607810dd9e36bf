# engram-canary-6e4d01f8-9e0e-4877-8c81-757d2d9410f8
"""Patients' details, and what follows when they change."""

from bloodbank.fields import GROUPS, Fields, Json
from bloodbank.incidents import judge
from bloodbank.lineage import refresh
from bloodbank.serology import words
from bloodbank.storage import Store


def _watch(db: Store, donors: list[str]) -> None:
    """Bags carry the names of avoided donors alone, since a pool can have thousands of others."""
    for donor in donors:
        if not db.find("watched_donors", donor):
            db.put("watched_donors", id=donor)
            refresh(db, db.column("SELECT n FROM bags WHERE donor = ?", donor))


def record(db: Store, request: Fields) -> None:
    version = db.tick()
    for id, patient in request.records("patients").items():
        avoid = patient.names("avoid", optional=True)
        db.put(
            "patients",
            id=id,
            blood_group=patient.one_of("group", GROUPS),
            antibodies=words(patient.names("antibodies", optional=True)),
            avoid=words(avoid),
            version=version,
        )
        _watch(db, avoid)
        for n in db.column("SELECT n FROM bags WHERE patient = ?", id):
            judge(db, n)


def show(db: Store, _: Fields, id: str) -> Json:
    patient = db.get("patients", id)
    return {
        "group": patient["blood_group"],
        "antibodies": patient["antibodies"].split(),
        "avoid": patient["avoid"].split(),
        "bags": sorted(db.column("SELECT id FROM bags WHERE patient = ?", id)),
    }
