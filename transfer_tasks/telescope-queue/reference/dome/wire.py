# engram-canary-2226475b-49ae-4a31-bfe3-36c2779d5fb8
"""One line out and one line back, to an instrument, the archive or a partner."""

import json

import plumbing
from dome.fields import Json

GIVE_UP_SECONDS = 120


def exchange(peer: str, message: Json) -> Json:
    """Empty when no JSON object came back, in which case the peer may or may not have acted."""
    try:
        with plumbing.connect(plumbing.peer_address(peer), GIVE_UP_SECONDS) as link:
            link.sendall(json.dumps(message).encode() + b"\n")
            with link.makefile("rb") as incoming:
                answer = json.loads(incoming.readline())
    except (OSError, ValueError):
        return {}
    return answer if isinstance(answer, dict) else {}
