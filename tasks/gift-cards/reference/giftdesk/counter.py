"""The way in: a request is authorised, matched against receipts and carried out in one transaction."""

import json
from collections.abc import Callable
from functools import partial
from hashlib import sha256

from giftdesk.actions import Visit
from giftdesk.forms import Declined, Form, Json, insist
from giftdesk.keyring import identify
from giftdesk.safe import Safe
from giftdesk.tender import release_forgotten
from plumbing import Request, Response, Router

Action = Callable[[Visit], Json]
ROUTES: dict[str, tuple[Action, str, int]] = {
    "POST /cards": (Visit.issue, "office", 201),
    "GET /cards/{subject}": (Visit.card, "look", 200),
    "POST /cards/{subject}/loads": (Visit.load, "office", 201),
    "POST /cards/{subject}/promotions": (Visit.promote, "office", 201),
    "POST /cards/{subject}/replace": (Visit.replace, "office", 200),
    "POST /holds": (Visit.place_hold, "sell", 201),
    "GET /holds/{subject}": (Visit.hold, "look", 200),
    "POST /holds/{subject}/release": (Visit.release, "sell", 200),
    "POST /holds/{subject}/captures": (Visit.take_capture, "sell", 201),
    "GET /captures/{subject}": (Visit.capture, "look", 200),
    "POST /captures/{subject}/refunds": (Visit.refund, "refund", 201),
    "POST /reversals": (Visit.reverse, "sell", 200),
    "GET /books": (Visit.books, "office", 200),
    "POST /keys": (Visit.cut_key, "manage", 201),
    "POST /keys/{subject}/revoke": (Visit.revoke, "manage", 200),
    "POST /keys/{subject}/rotate": (Visit.rotate, "manage", 200),
    "POST /imports": (Visit.take_export, "office", 200),
}
REVERSIBLE = (Visit.place_hold, Visit.take_capture)


class Counter(Router):
    def __init__(self) -> None:
        super().__init__()
        self.safe = Safe()
        for line, terms in ROUTES.items():
            self.route(*line.split())(partial(self._serve, *terms))

    def _serve(
        self, action: Action, right: str, status: int, request: Request, subject: str = ""
    ) -> Response:
        posted = request.method == "POST"
        try:
            with self.safe.opened():
                caller = identify(self.safe, request.headers.get("authorization", ""))
                caller.needs(right)
                release_forgotten(self.safe)
                form = Form.decode(request.body) if posted and action is not Visit.take_export else Form()
                visit = Visit(self.safe, caller, subject, form, request.body)
                if posted and "idempotency-key" in request.headers and action is not Visit.reverse:
                    return self._once(action, status, visit, request)
                return Response(status, action(visit))
        except Declined as refusal:
            return Response(refusal.status, {"error": str(refusal)})

    def _once(self, action: Action, status: int, visit: Visit, request: Request) -> Response:
        slot = visit.caller.shop, Form(key=request.headers["idempotency-key"]).word("key")
        content = visit.upload if action is Visit.take_export else json.dumps(visit.form, sort_keys=True)
        # Only a digest is kept, because a body can hold a secret.
        digest = sha256(repr((request.path, content)).encode()).hexdigest()
        for receipt in self.safe("SELECT * FROM receipt WHERE scope = ? AND key = ?", *slot):
            insist(not receipt["reversed"], "reversed")
            insist(receipt["digest"] == digest, "key_reused")
            return Response(receipt["status"], json.loads(receipt["body"]))
        answer = action(visit)
        record = digest, status, json.dumps(answer), answer["id"] if action in REVERSIBLE else None
        self.safe("INSERT INTO receipt VALUES (?, ?, ?, ?, ?, ?, 0)", *slot, *record)
        return Response(status, answer)
