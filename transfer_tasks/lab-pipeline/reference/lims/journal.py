# engram-canary-cae06732-795b-4892-9c95-19b37ab162a3
"""The requests that change the journal."""

import json

from lims import recalls
from lims.entries import checked
from lims.fields import Fields, Json
from lims.refusals import require
from lims.revision import Revision
from lims.store import FIRST_DESK_RANK, Store, moment_of
from plumbing import now


def _enter(revision: Revision, name: str, body: Json, second: int, rank: int) -> None:
    moment = moment_of(second, FIRST_DESK_RANK + rank)
    if body["kind"] == "read":
        revision.enter_reading(name, body, moment)
    else:
        revision.enter(body, moment)


def _recorded(store: Store, name: str) -> tuple[Json | None, int, int]:
    """An entry's body, or None if it is struck, with its second and its rank."""
    found = store.row("SELECT body, second, rank FROM entries WHERE id = ?", name)
    require(found, "unknown")
    return found[0] and json.loads(found[0]), found[1], found[2]


def record(store: Store, request: Fields) -> Json:
    revision = Revision(store)
    present = int(now().timestamp())
    for entry in request.parts("entries"):
        name, body, stated = entry.name("id"), checked(entry, revision.shelf), entry.second("at")
        second = present if stated is None else stated
        text = json.dumps(body)
        as_sent = f"{stated} {text}"
        inserted = store.run(
            "INSERT OR IGNORE INTO entries VALUES (NULL, ?, ?, ?, ?)", (name, as_sent, text, second)
        )
        if inserted.rowcount:
            _enter(revision, name, body, second, inserted.lastrowid or 0)
        else:
            require(store.value("SELECT first_sent FROM entries WHERE id = ?", name) == as_sent, "conflict")
    revision.settle()
    return {}


def amend(store: Store, request: Fields) -> Json:
    revision = Revision(store)
    for entry in request.parts("entries"):
        name, body, stated = entry.name("id"), checked(entry, revision.shelf), entry.second("at")
        before, second, rank = _recorded(store, name)
        require(before and before["kind"] == body["kind"], "conflict")
        if before and before["kind"] != "read":
            revision.remove(before, moment_of(second, FIRST_DESK_RANK + rank))
        second = second if stated is None else stated
        store.run("UPDATE entries SET body = ?, second = ? WHERE rank = ?", (json.dumps(body), second, rank))
        _enter(revision, name, body, second, rank)
    revision.settle()
    return {}


def strike(store: Store, request: Fields) -> Json:
    revision = Revision(store)
    for name in request.names("ids"):
        body, second, rank = _recorded(store, name)
        if body is None:
            continue
        store.run("UPDATE entries SET body = NULL WHERE rank = ?", (rank,))
        if body["kind"] == "read":
            revision.remove_reading(name)
        else:
            revision.remove(body, moment_of(second, FIRST_DESK_RANK + rank))
    revision.settle()
    return {}


def recall(store: Store, request: Fields) -> Json:
    revision, name = Revision(store), request.name("id")
    revision.altered += recalls.covered_doses(store, name)
    recalls.declare(store, request)
    revision.altered += recalls.covered_doses(store, name)
    revision.settle()
    return {}


def lift(store: Store, request: Fields) -> Json:
    revision, name = Revision(store), request.name("id")
    revision.altered += recalls.covered_doses(store, name)
    recalls.withdraw(store, name)
    revision.settle()
    return {}


def tolerate(store: Store, request: Fields) -> Json:
    revision = Revision(store)
    assay = revision.shelf.assay(request.name("assay"))
    store.run("UPDATE assays SET tolerance = ? WHERE id = ?", (request.number("level", 0, 9), assay))
    revision.readings.update(store.column("SELECT id FROM readings WHERE assay = ?", assay))
    revision.settle()
    return {}


def limit(store: Store, request: Fields) -> Json:
    revision = Revision(store)
    assay = revision.shelf.assay(request.name("assay"))
    parts = request.number("parts", 1, 10_000) if request.has("parts") else None
    store.run("UPDATE assays SET parts = ? WHERE id = ?", (parts, assay))
    revision.readings.update(store.column("SELECT id FROM readings WHERE assay = ?", assay))
    revision.settle()
    return {}
