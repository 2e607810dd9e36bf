# engram-canary-2443f06c-e1f1-4ac8-8999-e6a7992c9fda
"""Calls to the field and to the link. Any of them may come to nothing."""

import json
from typing import Any

from plumbing import connect, peer_address

WAIT_SECONDS = 120


def call(peer: str, message: dict[str, Any]) -> dict[str, Any] | None:
    try:
        with connect(peer_address(peer), WAIT_SECONDS) as wire, wire.makefile("rb") as incoming:
            wire.sendall(json.dumps(message).encode() + b"\n")
            line = incoming.readline()
    except OSError:
        return None
    if not line.endswith(b"\n"):
        return None
    reply: dict[str, Any] = json.loads(line)
    return reply
