# engram-canary-b8f4667f-556c-4222-9814-94a8d32f69b2
"""The hall's HTTP side: who is calling, and one request at a time."""

import gc
import os
import threading
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import Any, NoReturn

from examhall import bodies
from examhall.conform import decode, sieve_for
from examhall.deeds import DEEDS, Caller
from examhall.enquiries import ENQUIRIES, Enquiry
from examhall.exam_deeds import PAPER_PATH
from examhall.exams import Exam
from examhall.minutes import Minute, Minutes, Reply
from examhall.refusals import Conflict, Forbidden, Refused, Stranger, known
from examhall.scanner import Scanner, results_on_paper, zone_named
from examhall.signing import agrees, digest, sign, sign_request
from examhall.staff import OWNER, Person
from plumbing import Request, Response, Router, data_dir, now, serve_http


def milliseconds() -> int:
    return (now() - datetime.fromtimestamp(0, UTC)) // timedelta(milliseconds=1)


class Gate:
    def __init__(self) -> None:
        self._minutes = Minutes(data_dir() / "hall.sqlite")
        self._hall = self._minutes.hall
        self._turn = threading.Lock()
        self._scanners: dict[str, Scanner] = {}
        token = os.environ.get("OWNER_TOKEN")
        self._owners_token = digest(token.encode()) if token else None
        self._barred_tokens = self._minutes.owners_tokens(self._owners_token)

    def _identify(self, request: Request, allowed: Caller, instant: int) -> Person:
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        if scheme.lower() != "bearer":
            raise Stranger
        if digest(token.encode()) == self._owners_token:
            return self._hall.staff.people[OWNER]
        person = self._hall.staff.bearer_of(digest(token.encode()), instant)
        if allowed is Caller.OWNER:
            raise Forbidden
        return person

    def _minute(self, path: str, request: Request, subject: str) -> Minute:
        """All of a bearer's write but its body."""
        instant = milliseconds()
        person = self._identify(request, DEEDS[path].caller, instant)
        key = sieve_for(bodies.Name | None)(request.headers.get("idempotency-key"))
        return Minute(path, subject, person.name, instant, digest(request.body), key, None)

    def write(self, path: str, request: Request, subject: str = "") -> Reply:
        with self._turn:
            minute = self._minute(path, request, subject)
            if repeated := self._minutes.earlier_reply(minute):
                return repeated
            body = decode(request.body, DEEDS[path].body)
            if "token" in body:
                body["token"] = digest(body["token"].encode())
                if body["token"] in self._barred_tokens:
                    raise Conflict("that token is taken")
            return self._minutes.carry_out(minute._replace(body=body))

    def desk_write(self, path: str, request: Request, subject: str) -> Reply:
        with self._turn:
            desk = self._hall.fleet.desks.get(subject)
            if desk is None or desk.retired:
                raise Stranger
            signature = sign_request(desk.secret, request.path, request.body)
            if not agrees(request.headers.get("signature"), signature):
                raise Stranger
            proof = sign(desk.secret, signature)
            body = decode(request.body, DEEDS[path].body)
            minute = Minute(path, subject, OWNER, milliseconds(), digest(request.body), None, body)
            return {**self._minutes.carry_out(minute), "proof": proof}

    def read(self, ask: Callable[..., Reply], request: Request, **parts: str) -> Reply:
        with self._turn:
            instant = milliseconds()
            person = self._identify(request, Caller.STAFF, instant)
            return ask(Enquiry(self._hall, person, instant, request.query), **parts)

    def check_receipt(self, request: Request) -> Reply:
        shown = decode(request.body, bodies.Shown)["receipt"]
        with self._turn:
            return self._hall.notary.judge(shown)

    def _scanner_of(self, subject: str) -> tuple[Exam, Scanner]:
        exam = known(self._hall.exams, subject)
        if subject not in self._scanners:
            self._scanners[subject] = Scanner(data_dir() / "paper" / subject)
        return exam, self._scanners[subject]

    def import_paper(self, request: Request, subject: str) -> Reply:
        with self._turn:
            if repeated := self._minutes.earlier_reply(self._minute(PAPER_PATH, request, subject)):
                return repeated
            exam, scanner = self._scanner_of(subject)
        zone = zone_named(decode(request.body, bodies.Import)["zone"])
        # The old program may keep its lock for long, so the hall's own is taken only inside it.
        with scanner.locked():
            scanner.catch_up(zone)
            with self._turn:
                minute = self._minute(PAPER_PATH, request, subject)
                if repeated := self._minutes.earlier_reply(minute):
                    return repeated
                reply = self._minutes.carry_out(minute._replace(body={"sheets": scanner.differences(exam)}))
            scanner.taken_in()
        return reply

    def print_slips(self, request: Request, subject: str) -> Reply:
        with self._turn:
            self._identify(request, Caller.OWNER, milliseconds())
            exam, scanner = self._scanner_of(subject)
        decode(request.body, bodies.Nothing)
        with scanner.locked():
            with self._turn:
                results, revision = results_on_paper(exam), self._hall.revision
            scanner.write_slips(results)
        return {"revision": revision}


def _respond(attend: Callable[..., Reply], request: Request, **parts: Any) -> Response:
    try:
        return Response(200, attend(request, **parts))
    except Refused as refusal:
        return Response(refusal.status, {"error": type(refusal).__name__.lower()})


def open_doors() -> NoReturn:
    # Nearly everything built here is kept for good, so frequent collections would find nothing.
    gc.set_threshold(200_000, 50, 100)
    gate, router = Gate(), Router()
    posts: dict[str, Callable[..., Reply]] = {
        path: partial(gate.desk_write if deed.caller is Caller.DESK else gate.write, path)
        for path, deed in DEEDS.items()
    }
    posts[PAPER_PATH] = gate.import_paper
    posts["/exams/{subject}/slips"] = gate.print_slips
    posts["/receipts/check"] = gate.check_receipt
    for path, attend in posts.items():
        router.route("POST", path)(partial(_respond, attend))
    for path, ask in ENQUIRIES.items():
        router.route("GET", path)(partial(_respond, partial(gate.read, ask)))
    serve_http(router)
