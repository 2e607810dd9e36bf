"""Which request does what."""

from collections.abc import Callable
from contextlib import suppress

from plumbing import Request, Response
from treasury import old_ledger, payouts, sales, sellers, work
from treasury.db import Session
from treasury.forms import Form, Json, Objection

Outcome = Json | tuple[int, Json]
# A path's second segment is always an id, and is passed on as the last argument.
IN_ONE_SESSION: dict[str, Callable[..., Outcome]] = {
    "PUT sellers *": sellers.register,
    "GET sellers *": sellers.statement,
    "PUT sellers * reserve": sellers.set_terms,
    "GET sellers * releases": sellers.releases,
    "GET books": sellers.books,
    "POST sales": sales.sell,
    "POST sales * refunds": sales.refund,
    "POST batches": payouts.cut_batch,
    "GET payouts *": payouts.show,
    "POST payouts * cancel": payouts.cancel,
    "POST workers * evict": work.evict,
}


def dispatch(request: Request) -> Outcome:
    form = Form(None)
    with suppress(ValueError, RecursionError):
        form = Form(request.json())
    noun, *rest = request.path.removeprefix("/").split("/")
    key = " ".join([request.method, noun, *(["*"] if rest else []), *rest[1:]])
    if key == "POST work":
        return work.take_turn(form)
    if key == "POST old-ledger":
        return old_ledger.take_over(request.body)
    if key not in IN_ONE_SESSION:
        raise Objection(404, "unknown")
    with Session() as sql:
        return IN_ONE_SESSION[key](sql, form, *rest[:1])


def serve(request: Request) -> Response:
    try:
        outcome = dispatch(request)
    except Objection as objection:
        where = {"line": objection.line} if objection.line else {}
        outcome = objection.status, {"problem": objection.problem, **where}
    return Response(*outcome) if isinstance(outcome, tuple) else Response(200, outcome)
