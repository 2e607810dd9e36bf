"""Grants and links."""

import secrets
from datetime import date, timedelta
from typing import Any

from drive.call import ADMIN, Call, Rejection, digest, routes, unless
from drive.deadlines import day_begins, link_ends, stamp
from drive.listing import brief, contents
from drive.people import exists
from drive.rights import MANAGER, ROLES
from plumbing import Response


def _boundary(call: Call, field: str, days_on: int) -> float | None:
    if call.form.get(field) is None:
        return None
    try:
        day = date.fromisoformat(call.text(field, r"\d{4}-\d\d-\d\d")) + timedelta(days_on)
        return day_begins(day, call.facts.get("user", call.caller)["zone"])
    except (ValueError, OverflowError):
        raise Rejection(400, f"{field} is not a date") from None


@routes.route("PUT", "/items/{id}/grants/{to}")
def give(call: Call, id: str, to: str) -> Response:
    call.item(id, MANAGER)
    unless(exists(call.facts, to), 400, "no such user or group")
    role, starts, ends = (
        call.text("role", "|".join(ROLES[1:])),
        _boundary(call, "from", 0),
        _boundary(call, "until", 1),
    )
    unless(ends is None or ends > max(starts or 0, call.facts.moment), 400, "it would be over already")
    grant = {"to": to, "role": role, "by": call.caller, "starts": starts, "ends": ends}
    call.facts.put("grant", id, grant, f"{to} {call.caller}")
    return Response(200, {})


@routes.route("DELETE", "/items/{id}/grants/{to}")
def withdraw(call: Call, id: str, to: str) -> Response:
    call.item(id, MANAGER)
    unless(exists(call.facts, to), 400, "no such user or group")
    for part, grant in call.facts.parts("grant", id).items():
        if grant["to"] == to:
            call.facts.put("grant", id, None, part)
    return Response(200, {})


@routes.route("GET", "/items/{id}/grants")
def grants(call: Call, id: str) -> Response:
    call.item(id, MANAGER)
    listed = list(call.facts.parts("grant", id).values())
    for grant in listed:
        grant["active"] = call.rights.is_active(grant, call.visible(id).levels)
        grant.update(starts_at=stamp(grant.pop("starts")), ends_at=stamp(grant.pop("ends")))
    return Response(200, {"grants": listed})


@routes.route("GET", "/items/{id}/people")
def people(call: Call, id: str) -> Response:
    if call.caller != ADMIN:
        call.item(id, MANAGER)
    then = call.then()
    if (standing := then.standing(id)) is None:
        raise Rejection(404, "no such item")
    roles = {user: ROLES[level] for user, level in standing.levels.items() if user not in then.suspended}
    return Response(200, {"people": roles})


def _with_new_secret(call: Call, link: dict[str, Any]) -> dict[str, Any]:
    secret = secrets.token_urlsafe()
    call.facts.put("secret", digest(secret), link["id"])
    call.facts.put("link", link["id"], link | {"secret": digest(secret)})
    return {"id": link["id"], "secret": secret, "ends_at": stamp(link["ends"])}


def _managed_link(call: Call, id: str, link: str) -> dict[str, Any]:
    call.item(id, MANAGER)
    found: dict[str, Any] = call.existing("link", link)
    unless(found["item"] == id, 404, "no such link")
    return found


@routes.route("POST", "/items/{id}/links")
def make_link(call: Call, id: str) -> Response:
    call.item(id, MANAGER)
    life = call.text("life", r"PT[1-9][0-9]{0,3}H|P[1-9][0-9]{0,3}[DM]")
    ends = link_ends(
        call.facts.moment, call.facts.get("user", call.caller)["zone"], int(life.strip("PTHDM")), life[-1]
    )
    link = {"id": secrets.token_hex(8), "item": id, "by": call.caller, "starts": None, "ends": ends}
    return Response(201, _with_new_secret(call, link))


@routes.route("POST", "/items/{id}/links/{link}/rotate")
def rotate_link(call: Call, id: str, link: str) -> Response:
    return Response(200, _with_new_secret(call, _managed_link(call, id, link)))


@routes.route("DELETE", "/items/{id}/links/{link}")
def delete_link(call: Call, id: str, link: str) -> Response:
    call.facts.put("link", _managed_link(call, id, link)["id"], None)
    return Response(200, {})


@routes.route("GET", "/links/{secret}")
@routes.route("GET", "/links/{secret}/{id}")
def follow(call: Call, secret: str, id: str = "") -> Response:
    link = call.facts.get("link", call.existing("secret", digest(secret)))
    unless(link and link["secret"] == digest(secret), 410, "this link was withdrawn")
    top = call.rights.standing(link["item"])
    unless(top and call.rights.is_active(link, top.levels), 410, "this link does not work now")
    target = call.rights.standing(id or link["item"])
    if target is None or link["item"] not in target.lineage:
        raise Rejection(404, "no such item")
    way = [call.facts.get("item", step) for step in target.lineage[target.lineage.index(link["item"]) :]]
    unless(not any(item["sealed"] for item in way[1:]), 404, "no such item")
    inside = [brief(child) for child in contents(call.facts, way[-1]["id"]) if not child["sealed"]]
    return Response(
        200, {**brief(way[-1]), "content": call.facts.get("content", way[-1]["id"]), "items": inside}
    )
