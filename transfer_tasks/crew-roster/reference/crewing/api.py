# engram-canary-b7b6d2c5-1928-4202-9105-f96935353c44
"""The routes, and what all writes have in common: one transaction, dry runs and tickets."""

import json
from collections.abc import Callable
from functools import partial

from crewing import fields, journal, mends, reasons, shares, slack, swaps, timetable, views
from crewing.fields import Declined, Json
from crewing.store import Db, Store
from plumbing import Request, Response, Router

Action = Callable[..., Json]

READS: dict[str, Action] = {
    "/breaches": views.all_breaches,
    "/late": views.late_legs,
    "/crew/{crew}/duties": views.duties,
    "/crew/{crew}/mend": mends.best_mend,
    "/crew/{crew}/prospects": mends.prospects,
    "/crew/{crew}/why": reasons.why_breach,
    "/legs/{flight}": views.one_leg,
    "/legs/{flight}/slack": slack.harmless_delays,
    "/legs/{flight}/why": reasons.why_late,
    "/offers/{offer}": swaps.show_offer,
    "/trips/{trip}/crew": views.trip_crew,
    "/trips/{trip}/shares": views.trip_shares,
}
WRITES: dict[tuple[str, str], Action] = {
    ("POST", "/timetable"): timetable.file_timetable,
    ("POST", "/changes"): shares.change_roster,
    ("PUT", "/trips/{trip}/crew"): shares.replace_crew,
    ("POST", "/disruptions"): timetable.disrupt,
    ("POST", "/offers"): swaps.make_offer,
    ("POST", "/offers/{offer}/withdraw"): swaps.withdraw_offer,
    ("POST", "/offers/{offer}/match"): swaps.match_offer,
}


def _read(store: Store, action: Action, request: Request, **parts: str) -> Response:
    # An offer must not be called expired while a write that began in time is still closing it.
    with store.session(writing=action is swaps.show_offer) as db:
        return Response(200, action(db, request.query, **parts))


def _attempt(db: Db, work: Callable[[], Json], dry_run: bool) -> tuple[int, Json]:
    """Conflicts come back as answers, so that a ticket can keep them. Other refusals end the transaction."""
    db.execute("SAVEPOINT attempt")
    try:
        status, answer = 200, work()
    except Declined as declined:
        if declined.status != 409:
            raise
        status, answer = 409, dict(declined.body)
    if dry_run or status != 200:
        db.execute("ROLLBACK TO attempt")
    return status, answer


def _write(store: Store, action: Action, request: Request, **parts: str) -> Response:
    try:
        sent = request.json()
    except ValueError:
        raise Declined("malformed") from None
    body = fields.record(sent)
    dry_run = fields.switch(body, "dry_run")
    ticket = None if dry_run else request.headers.get("ticket")
    asked = json.dumps([request.method, request.path, sent], sort_keys=True) if ticket else ""
    with store.session(writing=True) as db:
        receipt = db.execute("SELECT request, status, answer FROM receipts WHERE ticket = ?", (ticket,))
        for first_asked, first_status, first_answer in receipt.fetchall():
            if first_asked != asked:
                raise Declined("ticket_reused")
            return Response(first_status, json.loads(first_answer))
        status, answer = _attempt(db, partial(action, db, body, **parts), dry_run)
        if ticket:
            db.execute(
                "INSERT INTO receipts VALUES (?, ?, ?, ?)", (ticket, asked, status, json.dumps(answer))
            )
            journal.note(db, "answered", ticket, asked, status, json.dumps(answer))
        journal.seal(db, ticket)
    return Response(status, answer)


def build_service(store: Store) -> Callable[[Request], Response]:
    router = Router()
    for path, action in READS.items():
        router.route("GET", path)(partial(_read, store, action))
    for (method, path), action in WRITES.items():
        router.route(method, path)(partial(_write, store, action))

    def service(request: Request) -> Response:
        try:
            return router(request)
        except Declined as declined:
            return Response(declined.status, declined.body)

    return service
