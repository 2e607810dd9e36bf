# engram-canary-6e4d01f8-9e0e-4877-8c81-757d2d9410f8
"""Starting again from an old copy of the data folder.

Each restore begins an *era*. The one series of numbers jumps ahead by the clock, past all that the lost
time can have used, so loans, letters and patients' details stay in their true order.
"""

from bloodbank.cold import relocate
from bloodbank.fields import Fields, Json, require
from bloodbank.hatch import empty_tray
from bloodbank.letters import TRUST_SECONDS
from bloodbank.loans import HATCH, close_loan, held_by
from bloodbank.storage import Store

NUMBERS_PER_SECOND = 1 << 24


def begin_era(db: Store, request: Fields) -> None:
    shelved = [db.get("bags", id) for id in request.names("shelved", optional=True)]
    fridges = request.names("fridges", optional=True)
    require(all(bag["state"] in ("stock", "away", "missing") for bag in shelved), "gone")
    require(HATCH not in fridges, "conflict")
    era = max(db.tick(), db.now * NUMBERS_PER_SECOND)
    for counter, value in {"tick": era, "era": era, "restored_at": db.now}.items():
        db.set_counter(counter, value)
    for id in fridges:
        db.run("INSERT OR IGNORE INTO fridges (id) VALUES (?)", id)
    db.run("UPDATE fridges SET events_heard = 0")
    db.run("UPDATE loans SET warned_in = NULL, cleared_until = ?", db.now + TRUST_SECONDS)
    db.run("UPDATE bags SET state = 'missing' WHERE state = 'stock'")
    for bag in held_by(db, HATCH):
        close_loan(db, bag["n"], "missing")
    for bag in shelved:
        close_loan(db, bag["n"])
        db.change("bags", bag["n"], last_loan=era)
        relocate(db, bag["n"], bag["product"], "store", db.now)
    empty_tray()


def strays(db: Store, _: Fields) -> Json:
    rows = db.all("SELECT id AS bag, patient, issued_at FROM strays ORDER BY id")
    return {"issues": [dict(row) for row in rows]}
