"""The HTTP face. Requests take turns, each in one transaction."""

import json
from base64 import urlsafe_b64decode, urlsafe_b64encode
from pathlib import Path
from threading import Lock
from typing import Any

from finder.documents import IDENTIFIER, ApiError, Document, words
from finder.docustor import Problem, records
from finder.query import Parser
from finder.search import Rank, Search
from finder.shelf import Shelf
from plumbing import Request, Response, Router


def posted(request: Request) -> dict[str, Any]:
    try:
        return {**request.json()}
    except (ValueError, TypeError):
        raise ApiError from None


def number_in(request: Request, name: str, default: int) -> int:
    digits = request.query.get(name, str(default))
    if not digits.isdecimal() or len(digits) > 18:
        raise ApiError
    return int(digits)


def unfold(cursor: str) -> tuple[str, int, Rank]:
    """A cursor holds its whole search, so the service has nothing to remember or to expire."""
    try:
        match json.loads(urlsafe_b64decode(cursor + "==")):
            case [str(source), int(revision), int(cost), str(key)]:
                return source, revision, (cost, key)
    except ValueError:
        pass
    raise ApiError


class Service:
    def __init__(self, folder: Path) -> None:
        self.shelf, self.turn, self.router = Shelf(folder), Lock(), Router()
        self.router.route("PUT", "/docs/{key}")(self.write)
        self.router.route("GET", "/docs/{key}")(self.read)
        self.router.route("DELETE", "/docs/{key}")(self.delete)
        self.router.route("GET", "/docs/{key}/changes")(self.changes)
        self.router.route("POST", "/docs/{key}/purge")(self.purge)
        self.router.route("GET", "/search")(self.search)
        self.router.route("PUT", "/synonyms")(self.write_synonyms)
        self.router.route("GET", "/synonyms")(self.read_synonyms)
        self.router.route("POST", "/trim")(self.trim)
        self.router.route("PUT", "/holds/{name}")(self.hold)
        self.router.route("DELETE", "/holds/{name}")(self.release)
        self.router.route("POST", "/imports")(self.load)

    def __call__(self, request: Request) -> Response:
        try:
            with self.turn, self.shelf.sql:
                return self.router(request)
        except ApiError as error:
            return Response(*error.args)

    def done(self, **more: object) -> Response:
        return Response(200, {"revision": self.shelf.revision, **more})

    def as_of(self, request: Request) -> int:
        return self.shelf.readable(number_in(request, "as_of", self.shelf.revision))

    def write(self, request: Request, key: str) -> Response:
        document = Document.checked(key, posted(request))
        if document not in map(self.shelf.content, self.shelf.version_of(key, self.shelf.revision)):
            self.shelf.store(key, document, self.shelf.advance())
        return self.done()

    def read(self, request: Request, key: str) -> Response:
        for version in self.shelf.version_of(key, self.as_of(request)):
            return Response(200, {"id": key, **self.shelf.content(version)._asdict()})
        raise ApiError(404, "missing")

    def delete(self, _: Request, key: str) -> Response:
        if not self.shelf.version_of(key, self.shelf.revision):
            raise ApiError(404, "missing")
        self.shelf.retire(key, self.shelf.advance(), deleted=True)
        return self.done()

    def changes(self, _: Request, key: str) -> Response:
        events = self.shelf.sql.execute(
            "SELECT born, 0 FROM versions WHERE id = ?1"
            " UNION SELECT died, 1 FROM versions WHERE id = ?1 AND deleted ORDER BY 1",
            (key,),
        ).fetchall()
        if not events:
            raise ApiError(404, "missing")
        return self.done(changes=[{"revision": at, "deleted": bool(gone)} for at, gone in events])

    def purge(self, _: Request, key: str) -> Response:
        self.shelf.purge(key)
        return self.done()

    def search(self, request: Request) -> Response:
        given, limit, after = request.query, number_in(request, "limit", 10), None
        if "cursor" in given and given.keys().isdisjoint(("q", "as_of")):
            source, revision, after = unfold(given["cursor"])
            self.shelf.readable(revision)
        elif "cursor" not in given and "q" in given:
            source, revision = given["q"], self.as_of(request)
        else:
            raise ApiError
        if len(source) > 10_000 or not 1 <= limit <= 200:
            raise ApiError
        tree = Parser(source, self.shelf.synonyms(revision)).whole()
        answer, last = Search(self.shelf, tree, revision).page(after, limit)
        cursor = last and urlsafe_b64encode(json.dumps([source, revision, *last]).encode()).decode().rstrip(
            "="
        )
        return Response(200, answer | {"next": cursor})

    def write_synonyms(self, request: Request) -> Response:
        groups = posted(request).get("groups")
        if not isinstance(groups, list) or not all(isinstance(group, list) and group[1:] for group in groups):
            raise ApiError
        if not all(isinstance(entry, str) and len(words(entry)) == 1 for group in groups for entry in group):
            raise ApiError
        self.shelf.set_synonyms(groups, self.shelf.advance())
        return self.done()

    def read_synonyms(self, request: Request) -> Response:
        return Response(200, {"groups": self.shelf.synonyms(self.as_of(request))})

    def trim(self, request: Request) -> Response:
        self.shelf.trim(self.shelf.existing(posted(request).get("before")))
        return self.done()

    def hold(self, request: Request, name: str) -> Response:
        if not IDENTIFIER.fullmatch(name):
            raise ApiError
        revision = self.shelf.readable(posted(request).get("revision"))
        self.shelf.column("REPLACE INTO holds VALUES (?, ?)", name, revision)
        return self.done()

    def release(self, _: Request, name: str) -> Response:
        if not self.shelf.sql.execute("DELETE FROM holds WHERE name = ?", (name,)).rowcount:
            raise ApiError(404, "missing")
        return self.done()

    def load(self, request: Request) -> Response:
        name = posted(request).get("file")
        if not isinstance(name, str) or "/" in name:
            raise ApiError
        if not Path(name).is_file():
            raise ApiError(404, "missing")
        before, imported, rejected = self.shelf.revision, 0, 0
        problems: list[dict[str, Any]] = []
        with open(name, "rb") as source:
            for record in records(source):
                if isinstance(record, Problem):
                    rejected += 1
                    problems += [record._asdict()] if rejected <= 100 else []
                elif not self.shelf.version_of(record[0], before):
                    imported += not self.shelf.version_of(record[0], before + 1)
                    self.shelf.erase("id = ? AND born > ?", record[0], before)
                    self.shelf.store(*record, before + 1)
        if imported:
            self.shelf.advance()
        return self.done(imported=imported, rejected=rejected, problems=problems)
