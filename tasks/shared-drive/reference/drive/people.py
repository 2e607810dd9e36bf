"""Users and groups."""

import re
import secrets
import zoneinfo

from drive.call import NAME, Call, digest, routes, unless
from drive.facts import Facts
from plumbing import Response


def exists(facts: Facts, principal: object) -> bool:
    kind, _, name = str(principal).partition(":")
    return kind in ("user", "group") and facts.get(kind, name) is not None


def disband(facts: Facts, names: set[str]) -> None:
    gone = {f"group:{name}" for name in names}
    for name in names:
        facts.put("group", name, None)
        facts.put("imported", name, None)
    for name, _, members in facts.every("group"):
        if gone.intersection(members):
            facts.put("group", name, sorted(set(members) - gone))
    for item, part, grant in facts.every("grant"):
        if grant["to"] in gone:
            facts.put("grant", item, None, part)


def _amend(facts: Facts, name: str, **changes: object) -> Response:
    facts.put("user", name, facts.get("user", name) | changes)
    return Response(200, {})


def _issue_token(facts: Facts, name: str) -> dict[str, str]:
    token = secrets.token_urlsafe()
    if old := facts.get("user", name).get("token"):
        facts.put("token", old, None)
    facts.put("token", digest(token), name)
    _amend(facts, name, token=digest(token))
    return {"token": token}


@routes.route("POST", "/users")
def add_user(call: Call) -> Response:
    call.as_admin()
    name = call.text("name", NAME)
    unless(call.facts.get("user", name) is None, 409, "that name is taken")
    call.facts.put("user", name, {"zone": "UTC", "suspended": False})
    return Response(201, _issue_token(call.facts, name))


@routes.route("POST", "/users/{name}/token")
def rotate_token(call: Call, name: str) -> Response:
    call.existing("user", name)
    if call.caller != name:
        call.as_admin()
    return Response(200, _issue_token(call.facts, name))


@routes.route("POST", "/users/{name}/{verb}")
def suspend_or_restore(call: Call, name: str, verb: str) -> Response:
    unless(verb in ("suspend", "restore"), 404, "no such action")
    call.existing("user", name)
    call.as_admin()
    return _amend(call.facts, name, suspended=verb == "suspend")


@routes.route("GET", "/me")
def me(call: Call) -> Response:
    return Response(200, {"name": call.as_user(), "zone": call.facts.get("user", call.caller)["zone"]})


@routes.route("PUT", "/me/zone")
def set_zone(call: Call) -> Response:
    name = call.as_user()
    try:
        return _amend(call.facts, name, zone=str(zoneinfo.ZoneInfo(call.text("zone"))))
    except (zoneinfo.ZoneInfoNotFoundError, OSError, ValueError):
        return Response(400, {"error": "no such zone"})


@routes.route("PUT", "/groups/{name}")
def set_members(call: Call, name: str) -> Response:
    call.as_admin()
    members = call.form.get("members", "")
    unless(re.fullmatch(NAME, name) and isinstance(members, list), 400, "bad name, or no list of members")
    unless(all(m == f"group:{name}" or exists(call.facts, m) for m in members), 400, "no such member")
    call.facts.put("group", name, sorted(set(members)))
    return Response(200, {})


@routes.route("GET", "/groups/{name}")
def show_group(call: Call, name: str) -> Response:
    members = call.existing("group", name)
    call.as_admin()
    return Response(200, {"members": members, "users": sorted(call.rights.users_in(f"group:{name}"))})


@routes.route("DELETE", "/groups/{name}")
def delete_group(call: Call, name: str) -> Response:
    call.existing("group", name)
    call.as_admin()
    disband(call.facts, {name})
    return Response(200, {})


@routes.route("GET", "/users/{name}/groups/{group}")
def explain(call: Call, name: str, group: str) -> Response:
    call.as_admin()
    path = call.rights.route(name, group)
    unless(path, 404, "not in that group")
    return Response(200, {"path": path})
