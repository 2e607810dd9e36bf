# engram-canary-7b6f4396-369c-4638-814a-4e8ce5030789
"""An office's paths. Each request is one transaction, which also holds its remembered answer."""

import hashlib
import json
from collections.abc import Callable
from functools import partial

from plumbing import Request, Response, Router
from quota import deals, enquiries, entries, forms, members, radio, sailings, settlement, slips, tally
from quota.books import Books
from quota.forms import Json, Refusal
from quota.store import Store

Action = Callable[..., Json]

EVERY_OFFICE: dict[str, Action] = {
    "POST /slips": slips.enter,
    "GET /tickets": slips.tickets,
    "POST /radio": radio.exchange,
}
HEAD_OFFICE: dict[str, Action] = {
    "POST /register": members.register,
    "PUT /stocks/{id}/rules": members.set_rules,
    "PUT /holders/{id}/pools": members.set_pools,
    "POST /entries": entries.file_batch,
    "GET /balance": enquiries.balance,
    "GET /statement": enquiries.statement,
    "GET /room": enquiries.room,
    "GET /sailing": sailings.sailing,
    "GET /haul": sailings.haul,
    "POST /deals": deals.lodge,
    "GET /deals/{id}": deals.state,
    "POST /deals/{id}/withdraw": deals.withdraw,
    "POST /settlements": settlement.settle,
    "POST /tally/pull": tally.pull,
    "POST /tally/takeover": tally.take_over,
}


def body_of(request: Request) -> Json:
    try:
        return forms.record(request.json())
    except ValueError as error:
        raise Refusal("invalid") from error


def once(books: Books, request: Request, body: Json, act: Callable[[], Json]) -> Json:
    if "idempotency-key" not in request.headers:
        return act()
    key = forms.name(request.headers["idempotency-key"])
    asked = json.dumps([request.method, request.path, body], sort_keys=True)
    digest = hashlib.sha256(asked.encode()).hexdigest()
    if known := books.db.execute("SELECT request, answer FROM answers WHERE key = ?", (key,)).fetchone():
        forms.require(known[0] == digest, "conflict")
        return forms.record(json.loads(known[1]))
    answer = act()
    books.db.execute("INSERT INTO answers VALUES (?, ?, ?)", (key, digest, json.dumps(answer)))
    return answer


class Office(Router):
    def __init__(self, store: Store, head: bool) -> None:
        super().__init__()
        self._store = store
        for route, action in (EVERY_OFFICE | HEAD_OFFICE if head else EVERY_OFFICE).items():
            method, path = route.split()
            self.route(method, path)(partial(self._answer, action))

    def _answer(self, action: Action, request: Request, **parts: str) -> Response:
        try:
            if request.method == "GET":
                with self._store.transaction(writing=False) as db:
                    return Response(200, action(Books(db), request.query, **parts))
            body = body_of(request)
            with self._store.transaction() as db:
                books = Books(db)
                answer = once(books, request, body, partial(action, books, body, **parts))
                books.save()
            return Response(200, answer)
        except Refusal as refusal:
            return Response(refusal.status, refusal.body)
