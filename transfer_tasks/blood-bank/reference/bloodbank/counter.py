# engram-canary-6e4d01f8-9e0e-4877-8c81-757d2d9410f8
"""The bank's routes."""

from bloodbank import (
    cold,
    hatch,
    incidents,
    loans,
    outlook,
    patients,
    promises,
    restore,
    schema,
    shelves,
    tracing,
)
from bloodbank.fields import Fields, Json
from bloodbank.storage import Action, Store, mount
from plumbing import Router

SHOWN = ("product", "ml", "expires", "state", "patient", "issued_at", "place", "bad_seconds")


def show_bag(db: Store, _: Fields, id: str) -> Json:
    bag = db.get("bags", id)
    return {
        **{column: bag[column] for column in SHOWN},
        "groups": bag["groups"].split(),
        "antigens": bag["antigens"].split(),
        "recalled": bool(bag["recalled"]),
        "exposed": loans.is_exposed(db, bag),
    }


ACTIONS: dict[str, Action] = {
    "POST /patients": patients.record,
    "GET /patients/{id}": patients.show,
    "POST /donations": shelves.book_in,
    "POST /corrections": shelves.correct,
    "POST /work": shelves.work,
    "POST /issues": shelves.issue,
    "POST /discards": shelves.discard,
    "POST /moves": shelves.move,
    "GET /stock": shelves.stock,
    "GET /bags/{id}": show_bag,
    "GET /bags/{id}/donors": tracing.bag_donors,
    "GET /donors/{id}": tracing.account,
    "POST /recalls": tracing.recall,
    "GET /recalls/{id}": tracing.report,
    "POST /recalls/{id}/lift *": tracing.lift,
    "POST /promises": promises.accept,
    "GET /promises": promises.listing,
    "POST /promises/{id}/cancel *": promises.cancel,
    "GET /choices": promises.choices,
    "POST /logs": cold.take_logs,
    "GET /incidents": incidents.listing,
    "POST /grants": incidents.grant,
    "POST /revocations": incidents.revoke,
    "GET /partners": incidents.partners,
    "POST /fridges": loans.register,
    "POST /loans": loans.lend,
    "POST /returns": loans.ask_back,
    "POST /fridges/{id}/letter *": loans.write_letter,
    "POST /post": loans.read_letter,
    "POST /restored": restore.begin_era,
    "GET /strays": restore.strays,
    "POST /outlook": outlook.forecast,
}


def bank_routes() -> Router:
    router, db = Router(), Store(schema.BANK)
    for route, action in ACTIONS.items():
        mount(router, db, route, action)
    mount(router, db, "POST /hatch/sync *", hatch.sync, own_transactions=True)
    return router
