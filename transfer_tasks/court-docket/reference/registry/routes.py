# engram-canary-0ee08769-f01f-4e38-9534-5dbecfcadfbf
"""The office's HTTP routes."""

import gc
import re
import threading
from typing import Any, NoReturn

from plumbing import Request, Response, Router, data_dir, now, serve_http
from registry.annex import exchange_cards
from registry.counting import write_day
from registry.court import Court
from registry.feed import Feed
from registry.forms import insist, matching, read_batch, read_day, read_instant
from registry.intake import take_batch, take_expungement
from registry.ledger import Ledger
from registry.papers import CLERK, Item, RefusedError
from registry.questions import answer_question
from registry.reader import Reader

STATUS = {"invalid": 400, "forbidden": 403, "unknown": 404, "conflict": 409, "cycle": 409}
LIMIT = re.compile("[0-9]{1,9}")
USUAL_PAGE, LARGEST_PAGE, LONGEST_AGENDA = "50", 500, 366


def _body(request: Request) -> Item:
    try:
        body = request.json()
    except (ValueError, RecursionError):
        body = None
    insist(isinstance(body, dict))
    return dict(body)


class Office:
    def __init__(self) -> None:
        self._court = Court(Ledger(data_dir() / "ledger.sqlite"), int(now().timestamp()))
        self._feed = Feed(self._court)
        self._one_at_a_time = threading.Lock()
        self._router = Router()
        for method, pattern, handler in (
            ("POST", "/items", self._enter),
            ("GET", "/items/{id}", self._item),
            ("GET", "/items/{id}/history", self._history),
            ("GET", "/cases", self._cases),
            ("GET", "/cases/{id}/docket", self._docket),
            ("GET", "/cases/{id}/moved", self._moved),
            ("GET", "/agenda", self._agenda),
            ("POST", "/questions", self._question),
            ("POST", "/expunge", self._expunge),
            ("POST", "/feed", self._mirror),
            ("POST", "/cards", self._cards),
        ):
            self._router.route(method, pattern)(handler)

    def __call__(self, request: Request) -> Response:
        with self._one_at_a_time:
            self._court.advance(int(now().timestamp()))
            try:
                return self._router(request)
            except RefusedError as refusal:
                return Response(STATUS[refusal.word], {"error": refusal.word})

    def _moment(self, text: Any) -> int:
        moment = read_instant(text)
        insist(moment < self._court.now)
        return moment

    def _reader(self, request: Request, fields: Item | None = None) -> Reader:
        as_of = (request.query if fields is None else fields).get("as_of")
        moment = None if as_of is None else self._moment(as_of)
        return Reader(self._court, request.headers.get("x-user"), moment)

    def _enter(self, request: Request) -> Response:
        take_batch(self._court, request.headers.get("x-user"), read_batch(_body(request).get("items")))
        return Response(200, {})

    def _expunge(self, request: Request) -> Response:
        take_expungement(self._court, request.headers.get("x-user"), _body(request).get("ids"))
        return Response(200, {})

    def _item(self, request: Request, id: str) -> Response:
        return Response(200, self._reader(request).answer(id))

    def _history(self, request: Request, id: str) -> Response:
        return Response(200, {"versions": self._reader(request).history(id)})

    def _cases(self, request: Request) -> Response:
        return Response(200, {"cases": self._reader(request).cases()})

    def _docket(self, request: Request, id: str) -> Response:
        limit = int(matching(LIMIT, request.query.get("limit", USUAL_PAGE)))
        insist(1 <= limit <= LARGEST_PAGE)
        return Response(200, self._reader(request).docket(id, limit, request.query.get("cursor")))

    def _moved(self, request: Request, id: str) -> Response:
        reader, since = self._reader(request), self._moment(request.query.get("since"))
        insist(since <= reader.now)
        return Response(200, {"moved": reader.moved(id, since)})

    def _agenda(self, request: Request) -> Response:
        first, last = read_day(request.query.get("from")), read_day(request.query.get("to"))
        insist(0 <= last - first < LONGEST_AGENDA)
        return Response(200, {"deadlines": self._reader(request).agenda(first, last)})

    def _question(self, request: Request) -> Response:
        body = _body(request)
        return Response(200, {"day": write_day(answer_question(self._reader(request, body), body))})

    def _mirror(self, request: Request) -> Response:
        return Response(200, self._feed.answer(_body(request)))

    def _cards(self, request: Request) -> Response:
        if request.headers.get("x-user") != CLERK:
            raise RefusedError("forbidden")
        return Response(200, {"cards": exchange_cards(self._court, _body(request)["cards"])})


def open_doors() -> NoReturn:
    gc.set_threshold(200_000)  # nearly all that a batch allocates is kept, so frequent sweeps find nothing
    serve_http(Office())
