"""Connections: their lines, and who is at the other end."""

import json
import socket
import threading
from typing import Any

from lockers import Denied, access, boxlog, parcels, sites  # noqa: F401 - importing registers their verbs
from lockers.call import ANYTHING, VERBS, Call, Reply, as_text
from lockers.world import World
from plumbing import now

NEED_THE_NEWEST_SECRET = ("rotate", "delegate", "revoke")


def decode(line: bytes) -> tuple[str, dict[str, Any]]:
    try:
        message = json.loads(line)
    except (ValueError, RecursionError):
        message = None
    match message:
        case [str(verb), dict(fields)] if verb == "login" or verb in VERBS:
            return verb, fields
    raise Denied("bad_request")


class Caller:
    """A connection remembers only its secret, which is checked afresh for each request."""

    def __init__(self, world: World) -> None:
        self.world = world
        self.secret = ""

    def request(self, verb: str, fields: dict[str, Any]) -> Reply:
        if verb == "login":
            offered, self.secret = as_text(fields.get("key"), ANYTHING), ""
            access.recognise(self.world, offered)
            self.secret = offered
            return {}
        key, newest = access.recognise(self.world, self.secret)
        roles, carry_out = VERBS[verb]
        if access.role_of(key) not in roles or (verb in NEED_THE_NEWEST_SECRET and not newest):
            raise Denied("forbidden")
        return carry_out(Call(self.world, key, fields))


class Switchboard:
    def __init__(self, world: World) -> None:
        self.world = world
        self.one_at_a_time = threading.Lock()

    def attend(self, connection: socket.socket) -> None:
        caller = Caller(self.world)
        for line in connection.makefile("rb"):
            with self.one_at_a_time:
                self.world.now = now().timestamp()
                try:
                    answer = json.dumps(["yes", caller.request(*decode(line))])
                except Denied as denial:
                    answer = json.dumps(["no", *denial.args])
            connection.sendall(f"{answer}\n".encode())
