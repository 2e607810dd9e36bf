"""The old file server's groups file."""

import re
from collections.abc import Iterator

from drive.call import NAME, Call, Rejection, routes
from drive.people import disband
from plumbing import Response


def _entries(text: str) -> Iterator[tuple[int, str]]:
    pieces: list[str] = []
    for number, raw in enumerate([*text.split("\n"), ""], 1):
        line = raw.partition("#")[0].strip()
        pieces.append(line.removesuffix("\\"))
        if not line.endswith("\\"):
            if entry := " ".join(pieces).strip():
                yield number + 1 - len(pieces), entry.lower()
            pieces = []


def _principal(word: str) -> str:
    if word.startswith("@"):
        return f"group:{word[1:]}"
    return "user:" + word.rpartition("\\")[2].partition("@")[0]


@routes.route("PUT", "/directory")
def replace(call: Call) -> Response:
    call.as_admin()
    facts = call.facts
    listed: dict[str, set[str]] = {}
    for line, entry in _entries(call.body.decode("utf-8-sig", errors="replace")):
        if not (head := re.match(rf"({NAME})\s*:", entry)):
            raise Rejection(400, "this entry names no group", line=line)
        words = entry[head.end() :].replace(",", " ").split()
        listed.setdefault(head[1], set()).update(map(_principal, words))
    dropped = {name for name, _, _ in facts.every("imported")} - listed.keys()
    disband(facts, dropped)
    known = {f"{kind}:{name}" for kind in ("user", "group") for name, _, _ in facts.every(kind)}
    known.update(f"group:{name}" for name in listed)
    for name, members in listed.items():
        if facts.get("group", name) != sorted(members & known):
            facts.put("group", name, sorted(members & known))
        if not facts.get("imported", name):
            facts.put("imported", name, True)
    skipped = {member for members in listed.values() for member in members - known}
    return Response(200, {"skipped": sorted(skipped), "deleted": sorted(dropped)})
