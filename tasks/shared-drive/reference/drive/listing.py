"""Pages of a folder. A cursor names a revision, a moment and a place, and is signed."""

import hmac
from typing import Any

from drive.call import Call, routes, unless
from drive.facts import Facts
from drive.rights import VIEWER, Rights
from plumbing import Response


def contents(facts: Facts, folder: str) -> list[dict[str, Any]]:
    return [facts.get("item", id) for _, id in sorted(facts.parts("child", folder).items())]


def brief(item: dict[str, Any]) -> dict[str, Any]:
    return {"id": item["id"], "name": item["name"], "kind": item["kind"]}


def _signed(call: Call, folder: str, place: str) -> str:
    return (
        f"{place}_{hmac.digest(call.signing_key, f'{call.caller} {folder} {place}'.encode(), 'sha256').hex()}"
    )


@routes.route("GET", "/items/{id}/children")
def children(call: Call, id: str) -> Response:
    unless(call.item(id, VIEWER)["kind"] == "folder", 400, "a file has no children")
    limit = call.query.get("limit")
    unless(
        limit is None or (limit.isdecimal() and len(limit) < 9 and 0 < int(limit) <= 500), 400, "bad limit"
    )
    then, skip = call.rights, 0
    if (cursor := call.query.get("cursor")) is not None:
        place = cursor.rpartition("_")[0]
        unless(hmac.compare_digest(cursor.encode(), _signed(call, id, place).encode()), 400, "bad cursor")
        revision, moment, position = place.split("_")
        then, skip = Rights(call.facts.earlier(float(moment), int(revision))), int(position)
    page: list[dict[str, Any]] = []
    for index, item in enumerate(contents(then.facts, id)[skip:], skip):
        current = call.rights.standing(item["id"])
        if then.level(call.caller, item["id"]) and (current is None or call.caller in current.levels):
            if limit and len(page) == int(limit):
                onward = _signed(call, id, f"{then.facts.revision}_{then.facts.moment}_{index}")
                return Response(200, {"items": page, "next": onward})
            page.append(brief(item))
    return Response(200, {"items": page, "next": None})
