"""Each call that we make, with the answers that settle it. Any other leaves it in doubt."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from mergeq.messages import event_from, report_from, wording
from plumbing import call_http, peer_address


class InDoubt(Exception):
    pass


class Fenced(Exception):
    pass


class Call(NamedTuple):
    peer: str
    target: str
    content: object  # None for a GET
    # By status: how to read the JSON body, or the outcome itself when the body does not matter.
    outcomes: Mapping[int, Callable[[Any], object] | bool | None]

    def make(self, epoch: int) -> object:
        method = "GET" if self.content is None else "POST"
        try:
            reply = call_http(
                peer_address(self.peer), method, self.target, self.content, {"X-Epoch": str(epoch)}, 90
            )
            if reply.status == 412:
                raise Fenced
            outcome = self.outcomes[reply.status]
            return outcome(reply.json()) if callable(outcome) else outcome
        except (OSError, ValueError, LookupError, TypeError) as cause:
            raise InDoubt(self.peer) from cause


def sha_in(body: Any) -> str:
    return wording(body["sha"])


def is_object(body: object) -> bool:
    if not isinstance(body, dict):
        raise TypeError(body)
    return True


def main() -> Call:
    return Call("forge", "/main", None, {200: sha_in})


def merge(base: str, heads: list[str]) -> Call:
    """Gives the commit, or the index of the head that conflicts."""
    outcomes = {200: sha_in, 409: lambda body: range(len(heads)).index(body["conflict"])}
    return Call("forge", "/merges", {"base": base, "heads": heads}, outcomes)


def move_main(base: str, sha: str) -> Call:
    return Call("forge", "/main", {"from": base, "to": sha}, {200: is_object, 409: False})


def contains(sha: str) -> Call:
    return Call("forge", f"/contains/{sha}", None, {200: lambda body: [False, True].index(body["contains"])})


def events(number: int) -> Call:
    return Call(
        "forge", f"/changes/{number}/events", None, {200: lambda body: [*map(event_from, body["events"])]}
    )


def start_build(ref: str, sha: str) -> Call:
    return Call("ci", "/builds", {"ref": ref, "sha": sha}, {201: is_object})


def reports(ref: str) -> Call:
    """Gives None if there is no such build."""
    return Call(
        "ci", f"/builds/{ref}", None, {200: lambda body: [*map(report_from, body["reports"])], 404: None}
    )
