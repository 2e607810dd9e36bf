"""The HTTP interface."""

from itertools import islice

from index import oldlog, solver
from index.gatehouse import Visit
from index.notation import NAME, Problem, alternatives, matches, rank, requirements, spelled, typed
from index.shelf import Change, Release, Shelf, Upload, hidden_from, last_serial
from index.tokens import ROOT
from plumbing import Response, Router

ROUTES = Router()
RELEASE = "/packages/{name}/{version}"


def _bounded(text: str, lowest: int, highest: int) -> int:
    if not lowest <= int(spelled("[0-9]{1,18}", text)[0]) <= highest:
        raise Problem(400, f"{text} is out of range")
    return int(text)


def _limit(visit: Visit) -> int:
    return _bounded(visit.query.get("limit", "100"), 1, 1000)


def _shelf(visit: Visit, at: str | None = None) -> Shelf:
    head = last_serial(visit.db)
    serial = _bounded(at or visit.query.get("at", str(head)), 0, head)
    return Shelf(visit.db, serial, hidden_from(visit.db, visit.bearer))


def _coordinates(name: str, version: str) -> tuple[str, str]:
    rank(typed(version, str))
    return spelled(NAME, name)[0], version


def _release(visit: Visit, name: str, version: str) -> Release:
    return _shelf(visit).release(*_coordinates(name, version))


@ROUTES.route("GET", "/packages")
def page(visit: Visit) -> Response:
    at, after = (
        spelled(rf"(\d+)_({NAME})", visit.query["cursor"]).groups() if "cursor" in visit.query else (None, "")
    )
    shelf = _shelf(visit, at)
    remaining = shelf.names(after)
    names = list(islice(remaining, _limit(visit)))
    cursor = f"{shelf.serial}_{names[-1]}" if next(remaining, None) else None
    return Response(
        200, {"packages": [{"name": name, "latest": shelf.latest(name)} for name in names], "cursor": cursor}
    )


@ROUTES.route("GET", "/packages/{name}")
def package(visit: Visit, name: str) -> Response:
    shelf, range_ = _shelf(visit), visit.query.get("range")
    if range_ is not None:
        alternatives(range_)
    if not shelf.releases(spelled(NAME, name)[0]):
        raise Problem(404, "no such package")
    versions = [version for version in shelf.usable(name) if range_ is None or matches(range_, version)]
    return Response(200, {"versions": versions, "latest": shelf.latest(name)})


@ROUTES.route("GET", RELEASE)
def describe(visit: Visit, name: str, version: str) -> Response:
    return Response(200, _release(visit, name, version)._asdict())


@ROUTES.route("GET", f"{RELEASE}/archive")
def download(visit: Visit, name: str, version: str) -> Response:
    key = _release(visit, name, version)[:2]
    [(archive,)] = visit.db.execute("SELECT archive FROM upload WHERE (name, version) = (?,?)", key)
    return Response(200, archive, {"content-type": "application/octet-stream"})


@ROUTES.route("GET", f"{RELEASE}/impact")
def impact(visit: Visit, name: str, version: str) -> Response:
    stranded = solver.stranded_without(_shelf(visit), _release(visit, name, version))
    stranded.sort(key=lambda release: (release[0], rank(release[1])))
    return Response(200, {"stranded": [{"name": n, "version": v} for n, v in stranded]})


@ROUTES.route("POST", "/resolve")
def resolve(visit: Visit) -> Response:
    fields = visit.fields()
    keep = dict(_coordinates(*entry) for entry in typed(fields.get("keep", {}), dict).items())
    picks = solver.resolve(_shelf(visit), requirements(fields.get("requires")), keep)
    versions = {name: pick.version for name, pick in picks.items()}
    return Response(200, {"picks": versions, "install": solver.install_order(picks)})


@ROUTES.route("GET", "/changes")
def changes(visit: Visit) -> Response:
    head, hidden = last_serial(visit.db), hidden_from(visit.db, visit.bearer)
    after = _bounded(visit.query.get("after", "0"), 0, head)
    upto = min(head, after + _limit(visit))
    events = visit.db.execute(
        "SELECT serial, action, name, version FROM event WHERE serial BETWEEN ? AND ?", [after + 1, upto]
    )
    listed = [
        {"serial": serial, "action": action, "name": name, "version": version}
        for serial, action, name, version in sorted(events, key=lambda e: (e[0], e[2], rank(e[3]), e[1]))
        if name not in hidden
    ]
    return Response(200, {"changes": listed, "upto": upto})


@ROUTES.route("PUT", RELEASE)
def publish(visit: Visit, name: str, version: str) -> Response:
    upload, change = Upload(visit.fields() | {"name": name, "version": version}), Change(visit.db)
    visit.caller.needs("publish", name)
    return Response(201 if change.add(upload) else 200, change.outcome(name, version)._asdict())


@ROUTES.route("POST", "/bundles")
def bundle(visit: Visit) -> Response:
    uploads = [Upload(typed(entry, dict)) for entry in typed(visit.fields().get("releases"), list)]
    if not 0 < len(uploads) == len({(upload.name, upload.version) for upload in uploads}):
        raise Problem(400, "a bundle has one or more different releases")
    for upload in uploads:
        visit.caller.needs("publish", upload.name)
    added = sum(map(Change(visit.db).add, uploads))
    return Response(201 if added else 200, {"added": added})


def _mark(visit: Visit, name: str, version: str, reason: str | None) -> Response:
    visit.caller.needs("yank", _coordinates(name, version)[0])
    change = Change(visit.db)
    if bool(change.outcome(name, version).yanked) != bool(reason):
        change.record("yank" if reason else "restore", name, version, reason)
    return Response(200, change.outcome(name, version)._asdict())


@ROUTES.route("POST", f"{RELEASE}/yank")
def yank(visit: Visit, name: str, version: str) -> Response:
    return _mark(visit, name, version, spelled("(?s).+", visit.fields().get("reason"))[0])


@ROUTES.route("POST", f"{RELEASE}/restore")
def restore(visit: Visit, name: str, version: str) -> Response:
    visit.fields()
    return _mark(visit, name, version, None)


@ROUTES.route("PUT", "/privacy/{name}")
def privacy(visit: Visit, name: str) -> Response:
    private = typed(visit.fields().get("private"), bool)
    visit.caller.needs("publish", spelled(NAME, name)[0])
    visit.db.execute(
        "REPLACE INTO private VALUES (?)" if private else "DELETE FROM private WHERE name = ?", [name]
    )
    return Response(200, {"private": private})


@ROUTES.route("POST", "/imports")
def import_log(visit: Visit) -> Response:
    if visit.caller.id != ROOT:
        raise Problem(403, "imports are for the root")
    return Response(200, oldlog.replay(Change(visit.db), visit.body))


@ROUTES.route("POST", "/tokens")
def mint(visit: Visit) -> Response:
    return Response(201, visit.caller.mint(*map(visit.fields().get, ("grants", "expires"))))


@ROUTES.route("POST", "/tokens/{id}/rotate")
def rotate(visit: Visit, id: str) -> Response:
    return Response(200, visit.caller.rotate(id, visit.fields().get("grace")))


@ROUTES.route("PUT", "/tokens/{id}/grants")
def regrant(visit: Visit, id: str) -> Response:
    visit.caller.regrant(id, visit.fields().get("grants"))
    return Response(200, {"id": id})


@ROUTES.route("DELETE", "/tokens/{id}")
def revoke(visit: Visit, id: str) -> Response:
    visit.caller.revoke(id)
    return Response(200, {"id": id})
