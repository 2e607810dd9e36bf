# engram-canary-b8f4667f-556c-4222-9814-94a8d32f69b2
"""A laptop's dealings with the hall. Nothing is believed without the hall's proof, not even a refusal."""

import json
import os
from typing import Any

from examhall.satchel import Satchel
from examhall.signing import agrees, digest, sign, sign_request
from plumbing import call_http, peer_address


class NoWord(Exception):
    """The hall did not confirm. It may have acted all the same, or may yet."""


def _post(secret: str, path: str, body: bytes) -> dict[str, Any]:
    signature = sign_request(secret, path, body)
    headers = {"Signature": signature, "Content-Type": "application/json"}
    try:
        response = call_http(peer_address("hall"), "POST", path, body, headers)
        reply = response.json()
    except (OSError, ValueError, RecursionError) as error:
        raise NoWord(error) from error
    if not isinstance(reply, dict) or not agrees(reply.get("proof"), sign(secret, signature)):
        raise NoWord(f"status {response.status}, with no proof")
    return reply


def _finish_rekey(satchel: Satchel) -> None:
    """An intended secret is never given up, because the request that names it may still be on its way."""
    name, secret, next_secret = satchel.identity()
    if next_secret is None:
        return
    path, body = f"/desks/{name}/secret", json.dumps({"secret": next_secret}).encode()
    try:
        _post(secret, path, body)
    except NoWord:
        _post(next_secret, path, body)
    satchel.adopt_next_secret()


def rekey(satchel: Satchel) -> None:
    with satchel.on_the_line():
        # A copy of the folder would know an unfinished change, so that one does not count as this one.
        _finish_rekey(satchel)
        satchel.intend_secret(os.urandom(24).hex())
        _finish_rekey(satchel)


def sync(satchel: Satchel) -> None:
    with satchel.on_the_line():
        _finish_rekey(satchel)
        name, secret, _ = satchel.identity()
        while batch := satchel.next_upload():
            body = json.dumps({"events": [json.loads(event) for _, event in batch]}).encode()
            reply = _post(secret, f"/desks/{name}/events", body)
            satchel.confirm(batch[-1][0], digest(body), reply.get("receipt"))
