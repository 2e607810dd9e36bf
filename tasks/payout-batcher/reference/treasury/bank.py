"""The two calls to the bank, and what their answers prove."""

from typing import Literal, NamedTuple
from urllib.parse import quote

import plumbing
from treasury.forms import Json

REST = 20


class Word(NamedTuple):
    meaning: Literal["paid", "rejected", "absent", "untouched", "nothing"]
    pause: int | None = None


def _call(method: str, target: str, order: Json | None = None) -> plumbing.Response | Word:
    try:
        reply = plumbing.call_http(plumbing.peer_address("bank"), method, target, order, timeout=30)
    except (ConnectionRefusedError, FileNotFoundError):
        return Word("untouched")
    except OSError:
        return Word("nothing")
    if reply.status == 429:
        wait = reply.headers.get("retry-after", "")
        return Word("untouched", int(wait) if wait.isdecimal() else REST)
    return reply


def send(payout: Json) -> Word:
    order = {key: payout[key] for key in ("account", "cents", "not_after")}
    match _call("POST", "/transfers", order | {"reference": f"p-{payout['id']}"}):
        case Word() as word:
            return word
        case plumbing.Response(status=201):
            return Word("paid")
        case plumbing.Response(status=422):
            return Word("rejected")
    return Word("nothing")


def look_up(payout: Json) -> Word:
    reply = _call("GET", "/transfers/" + quote(payout["old_reference"] or f"p-{payout['id']}", safe=""))
    if isinstance(reply, Word):
        return reply
    try:
        said = reply.status, reply.json()
    except ValueError:
        return Word("nothing")
    match said:
        case 200, {"state": "paid" | "rejected" as state}:
            return Word(state)
        case 404, {"error": "no_such_transfer"}:
            return Word("absent")
    return Word("nothing")
