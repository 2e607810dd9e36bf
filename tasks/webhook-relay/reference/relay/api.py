"""The calls, each behind the scope that it needs."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from sqlite3 import Row

from plumbing import Handler, Request, Response, Router
from relay import access, backlog, courier, streams
from relay.storage import NEVER, Work, work
from relay.terms import NAME, PATTERN, SCOPE, TOPIC, Denied, Form, token

router = Router()
CODES = {"bad_key": 401, "not_allowed": 403, "unknown": 404, "bad_input": 422}


@dataclass
class Call:
    db: Work
    request: Request
    caller: Row | None

    @property
    def key(self) -> Row:
        assert self.caller is not None, "the operator reaches no tenant's call"
        return self.caller

    @cached_property
    def form(self) -> Form:
        try:
            return Form(self.request.json().items())
        except (ValueError, AttributeError, RecursionError):
            raise Denied("bad_input") from None


def route(
    line: str, scope: str | None, then: Callable[[], Response] | None = None
) -> Callable[[Handler], Handler]:
    """Runs the handler in a transaction. `then`, if given, runs after the commit and answers instead."""

    def mount(handler: Handler) -> Handler:
        def checked(request: Request, **parts: str) -> Response:
            try:
                with work() as db:
                    key = access.identify(db, request.headers.get("authorization", ""))
                    if scope not in ([None, *key["scopes"].split()] if key else ["operator"]):
                        raise Denied("not_allowed")
                    if key and "endpoint" in parts:
                        owner = db("SELECT tenant FROM endpoints WHERE id = ?", parts["endpoint"])
                        if not owner or owner[0][0] != key["tenant"]:
                            raise Denied("unknown")
                    answer = handler(Call(db, request, key), **parts)
            except Denied as denial:
                return Response(CODES.get(str(denial), 409), {"error": str(denial)})
            return then() if then else answer

        return router.route(*line.split())(checked)

    return mount


def drain() -> Response:
    return Response(200, {"attempts": sum(iter(courier.attempt_next, False))})


@route("POST /pump", "operator", then=drain)
def begin_pump(call: Call) -> Response:
    streams.give_up_on_gaps(call.db)
    return Response(200)


@route("POST /tenants", "operator")
def add_tenant(call: Call) -> Response:
    name = call.form.word("name", NAME)
    if call.db("SELECT 1 FROM keys WHERE tenant = ?", name):
        raise Denied("name_taken")
    return Response(201, access.issue(call.db, name, None, SCOPE.pattern.split("|"), ["*"]))


@route("POST /keys", None)
def add_key(call: Call) -> Response:
    scopes = call.form.words("scopes", SCOPE)
    topics = call.form.words("topics", PATTERN) if "topics" in call.form else call.key["topics"].split()
    expires = call.db.now + call.form.number("ttl", 1, 10**9) if "ttl" in call.form else NEVER
    access.confine(call.key, "scopes", scopes)
    access.confine(call.key, "topics", topics)
    return Response(201, access.issue(call.db, call.key["tenant"], call.key["id"], scopes, topics, expires))


@route("DELETE /keys/{key_id}", None)
def revoke_key(call: Call, key_id: str) -> Response:
    access.revoke(call.db, call.key, key_id)
    return Response(200, {})


def new_secret(db: Work, endpoint: str) -> str:
    db.add("secrets", endpoint=endpoint, secret=(secret := token()), expires=NEVER)
    return secret


@route("POST /endpoints", "manage")
def add_endpoint(call: Call) -> Response:
    peer, topics = call.form.word("peer", NAME), call.form.words("topics", PATTERN)
    if not isinstance(careful := call.form.get("careful", False), bool):
        raise Denied("bad_input")
    access.confine(call.key, "topics", topics)
    endpoint = token()
    call.db.add(
        "endpoints",
        id=endpoint,
        tenant=call.key["tenant"],
        peer=peer,
        topics=" ".join(topics),
        careful=careful,
    )
    return Response(201, {"id": endpoint, "secret": new_secret(call.db, endpoint)})


@route("POST /endpoints/{endpoint}/rotate", "manage")
def rotate(call: Call, endpoint: str) -> Response:
    end = call.db.now + call.form.number("overlap", 0, 10**6)
    call.db("UPDATE secrets SET expires = min(expires, ?) WHERE endpoint = ?", end, endpoint)
    return Response(200, {"secret": new_secret(call.db, endpoint)})


@route("POST /endpoints/{endpoint}/backlog", "manage")
def post_backlog(call: Call, endpoint: str) -> Response:
    return Response(200, backlog.take_over(call.db, endpoint, call.request.body))


@route("GET /endpoints/{endpoint}/deliveries", "read")
def list_deliveries(call: Call, endpoint: str) -> Response:
    rows = call.db(
        "SELECT event, state, attempts FROM deliveries WHERE endpoint = ? ORDER BY rowid", endpoint
    )
    return Response(200, {"deliveries": list(map(dict, rows))})


@route("POST /endpoints/{endpoint}/deliveries/{event}/replay", "manage")
def replay(call: Call, endpoint: str, event: str) -> Response:
    found = call.db("SELECT state, place FROM deliveries WHERE endpoint = ? AND event = ?", endpoint, event)
    if not found or found[0]["state"] != "dead":
        raise Denied("not_dead" if found else "unknown")
    afresh = "state = 'waiting', attempts = 0, due = 0, place = ?"
    call.db(
        f"UPDATE deliveries SET {afresh} WHERE place = ?", streams.back_of_line(call.db), found[0]["place"]
    )
    return Response(200, {})


@route("POST /events", "publish")
def add_event(call: Call) -> Response:
    if "data" not in call.form:
        raise Denied("bad_input")
    content = {"topic": call.form.word("topic", TOPIC), "data": call.form["data"]}
    if call.form.keys() & {"stream", "seq"}:
        content.update(stream=call.form.word("stream", NAME), seq=call.form.number("seq", 1, 10**9))
    access.confine(call.key, "topics", [content["topic"]])
    return Response(202, {"id": streams.publish(call.db, call.key, content)})


@route("GET /streams/{name}", "read")
def show_stream(call: Call, name: str) -> Response:
    which = call.db, call.key["tenant"], name
    return Response(200, {"next": streams.awaited(*which), "held": streams.held(*which)})
