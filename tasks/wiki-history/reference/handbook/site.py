"""The HTTP face of the wiki."""

from collections.abc import Iterable
from typing import Any
from urllib.parse import unquote

from handbook import oldwiki, web
from handbook.editing import Draft
from handbook.markup import tidy
from handbook.objections import Objection
from handbook.shelf import Edition, Shelf
from plumbing import Request, Response

Json = dict[str, Any]


def insist(condition: object) -> None:
    if not condition:
        raise Objection("malformed")


def titled(written: object) -> str:
    insist(title := tidy(written))
    return str(title)


def numeral(digits: str, lowest: int, highest: int) -> int:
    insist(digits.isascii() and digits.isdigit() and len(digits) < 20 and lowest <= int(digits) <= highest)
    return int(digits)


def in_order(titles: Iterable[str]) -> list[str]:
    return sorted(titles, key=str.casefold)


def listing(wiki: Edition, query: dict[str, str]) -> Json:
    limit, passed = numeral(query.get("limit", "50"), 1, 500), 0
    if "cursor" in query:
        number, _, offset = query["cursor"].partition("-")
        numeral(number, 0, wiki.shelf.latest)
        passed = numeral(offset, 0, len(wiki.shelf.versions))
        wiki = Edition(wiki.shelf, int(number))
    rest = in_order(page.title for page in wiki.pages())[passed:]
    onward = f"{wiki.number}-{passed + limit}" if rest[limit:] else None
    return {"titles": rest[:limit], "next": onward, "edition": wiki.number}


def about_page(wiki: Edition, title: str, aspect: list[str]) -> Json | None:
    if (page := wiki.lookup(title)) is None:
        raise Objection("no_page")
    past = wiki.history(page)
    match aspect:
        case []:
            return {"title": page.title, "text": page.text, "by": page.by, "changed": past[0][0]}
        case ["history"]:
            return {
                "history": [{"edition": number, "by": was.by, "title": was.title} for number, was in past]
            }
        case ["backlinks"]:
            return {"titles": in_order(web.backlinks(wiki, page))}
        case ["affects"]:
            return {"titles": in_order(web.affects(wiki, page))}
        case ["rendered"]:
            return {"text": web.rendered(wiki, page)}
    return None


def batch(draft: Draft, edits: Any) -> None:
    insist(isinstance(edits, list) and 1 <= len(edits) <= 2000)
    insist(all(isinstance(edit, dict) and isinstance(edit.get("text", 0), str | None) for edit in edits))
    titles = [titled(edit.get("title")) for edit in edits]
    insist(len(set(map(draft.identity, titles))) == len(titles))
    for title, edit in zip(titles, edits, strict=True):
        try:
            if edit["text"] is None:
                draft.delete(title)
            else:
                draft.save(title, edit["text"])
        except Objection as objection:
            objection.body["title"] = edit["title"]
            raise


class Site:
    def __init__(self, shelf: Shelf) -> None:
        self._shelf = shelf

    def __call__(self, request: Request) -> Response:
        path = [unquote(segment) for segment in request.path.split("/")[1:]]
        writing = request.method != "GET"
        try:
            with self._shelf.opened(writing):
                answer = self._write(request, path) if writing else self._read(request.query, path)
        except Objection as objection:
            return Response(objection.status, objection.body)
        return Response(404, {"error": "not_found"}) if answer is None else Response(200, answer)

    def _read(self, query: dict[str, str], path: list[str]) -> Json | None:
        latest = self._shelf.latest
        wiki = Edition(self._shelf, numeral(query.get("at", str(latest)), 0, latest))
        answer: Json | None = None
        match path:
            case ["edition"]:
                answer = {}
            case ["wanted"]:
                answer = {"titles": in_order(web.wanted(wiki))}
            case ["orphans"]:
                answer = {"titles": in_order(web.orphans(wiki))}
            case ["pages"]:
                answer = listing(wiki, query)
            case ["pages", title, *aspect]:
                answer = about_page(wiki, titled(title), aspect)
        return None if answer is None else {"edition": wiki.number, **answer}

    def _write(self, request: Request, path: list[str]) -> Json | None:
        try:
            form = request.json()
        except (ValueError, RecursionError):
            form = None
        insist(isinstance(form, dict))
        now = Edition(self._shelf, self._shelf.latest)
        if (request.method, path) == ("POST", ["import"]):
            insist(isinstance(form.get("records"), list))
            deltas, skipped = oldwiki.convert(now, form["records"])
            self._shelf.publish(*deltas)
            return {"edition": self._shelf.latest, "skipped": skipped}
        base, by = form.get("base"), form.get("by")
        insist(type(base) is int and 0 <= base <= now.number and by and isinstance(by, str))
        draft, answer = Draft(Edition(self._shelf, base), now, by), {}
        match [request.method, *path]:
            case ["PUT", "pages", title]:
                insist(isinstance(form.get("text"), str))
                page = draft.save(titled(title), form["text"])
                answer = {"title": page.title, "text": page.text}
            case ["POST", "pages", title, "delete"]:
                draft.delete(titled(title))
            case ["POST", "pages", title, "rename"]:
                answer = {"title": titled(form.get("to"))}
                draft.rename(titled(title), answer["title"])
            case ["POST", "batch"]:
                batch(draft, form.get("edits"))
            case _:
                return None
        self._shelf.publish(draft.delta)
        return {"edition": self._shelf.latest, **answer}
