"""Files and folders. Deleting a folder retracts it alone: what was under it no longer has a standing."""

import uuid
from typing import Any

from drive.call import Call, routes, unless
from drive.rights import EDITOR, MANAGER, ROLES, Rights
from plumbing import Response

ITEM_NAME = "[^/\ud800-\udfff]{1,200}"


def _shown(rights: Rights, user: str, id: str) -> dict[str, Any]:
    item = rights.facts.get("item", id)
    return {
        **{field: item[field] for field in ("id", "name", "kind", "parent", "sealed")},
        "content": rights.facts.get("content", id),
        "role": ROLES[rights.level(user, id)],
    }


def _file_under(call: Call, item: dict[str, Any]) -> None:
    if parent := item["parent"]:
        unless(call.facts.get("item", parent)["kind"] == "folder", 400, "the parent is a file")
        unless(not call.facts.get("child", parent, item["name"].casefold()), 409, "that name is taken")
        call.facts.put("child", parent, item["id"], item["name"].casefold())
    call.facts.put("item", item["id"], item)


def _take_out(call: Call, item: dict[str, Any]) -> None:
    if item["parent"]:
        call.facts.put("child", item["parent"], None, item["name"].casefold())
    call.facts.put("item", item["id"], None)


@routes.route("POST", "/items")
def create(call: Call) -> Response:
    user = call.as_user()
    parent = None if call.form.get("parent") is None else call.item(call.text("parent"), EDITOR)["id"]
    name, kind = call.text("name", ITEM_NAME), call.text("kind", "folder|file" if parent else "folder")
    id = uuid.uuid4().hex
    if kind == "file":
        call.facts.put("content", id, call.text("content") if "content" in call.form else "")
    _file_under(
        call, {"id": id, "name": name, "kind": kind, "parent": parent, "sealed": False, "creator": user}
    )
    return Response(201, _shown(call.rights, user, id))


@routes.route("GET", "/items/{id}")
def read(call: Call, id: str) -> Response:
    call.visible(id)
    then = call.then()
    unless(then.level(call.caller, id), 404, "no such item then")
    return Response(200, _shown(then, call.caller, id))


@routes.route("PUT", "/items/{id}/content")
def write(call: Call, id: str) -> Response:
    unless(call.item(id, EDITOR)["kind"] == "file", 400, "a folder has no content")
    call.facts.put("content", id, call.text("content"))
    return Response(200, _shown(call.rights, call.caller, id))


@routes.route("PATCH", "/items/{id}")
def reorganise(call: Call, id: str) -> Response:
    form = call.form
    call.visible(id)
    if isinstance(form.get("parent"), str):
        call.item(form["parent"], EDITOR)
    old = call.item(id, MANAGER if form.keys() & {"parent", "sealed"} else EDITOR)
    changes = {field: form[field] for field in ("name", "parent", "sealed") if field in form}
    unless(changes and isinstance(changes.get("sealed", True), bool), 400, "nothing sensible to change")
    if "name" in changes:
        call.text("name", ITEM_NAME)
    if "parent" in changes:
        unless(old["parent"], 400, "a drive cannot be moved")
        unless(call.item(call.text("parent"), EDITOR)["kind"] == "folder", 400, "the parent is a file")
        unless(id not in call.visible(form["parent"]).lineage, 409, "that is inside the item")
    _take_out(call, old)
    _file_under(call, old | changes)
    return Response(200, {})


@routes.route("DELETE", "/items/{id}")
def delete(call: Call, id: str) -> Response:
    item = call.item(id, MANAGER if call.facts.parts("child", id) else EDITOR)
    unless(item["parent"] or item["creator"] == call.caller, 403, "only its owner may delete a drive")
    _take_out(call, item)
    return Response(200, {})
