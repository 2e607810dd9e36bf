# engram-canary-b8f4667f-556c-4222-9814-94a8d32f69b2
"""Seals and receipts. A leak only names a successor; replacements are worked out when asked for."""

from collections.abc import Iterator
from typing import Any

from examhall.refusals import Conflict, known, unused
from examhall.signing import agrees, sign

Receipt = dict[str, Any]


class Accepted:
    def __init__(self, at: int) -> None:
        self.at = at
        self.first_seal: str | None = None


class Notary:
    def __init__(self) -> None:
        self._secrets: dict[str, str] = {}
        self._current: str | None = None
        self._successors: dict[str, str] = {}
        self._accepted: dict[tuple[str, str], Accepted] = {}

    def add_seal(self, name: str, secret: str) -> None:
        self._secrets[unused(self._secrets, name)] = secret
        self._current = name

    def leak(self, name: str) -> None:
        known(self._secrets, name)
        if self._current is None or name == self._current:
            raise Conflict("make a new seal first")
        self._successors.setdefault(name, self._current)

    def acknowledge(self, desk: str, digest: str, now: int) -> Receipt | None:
        accepted = self._accepted.setdefault((desk, digest), Accepted(now))
        accepted.first_seal = accepted.first_seal or self._current
        line = list(self._line(desk, digest))
        return line[-1] if line else None

    def _line(self, desk: str, digest: str) -> Iterator[Receipt]:
        """Every receipt given for an upload, oldest first."""
        accepted = self._accepted.get((desk, digest))
        seal = accepted.first_seal if accepted else None
        while accepted and seal:
            mac = sign(self._secrets[seal], f"{desk}:{digest}:{accepted.at}:{seal}")
            yield {"desk": desk, "digest": digest, "at": accepted.at, "seal": seal, "mac": mac}
            seal = self._successors.get(seal)

    def judge(self, shown: Receipt) -> dict[str, Any]:
        match shown:
            case {"desk": str(desk), "digest": str(digest), "at": int(at), "seal": seal, "mac": mac}:
                line = list(self._line(desk, digest))
                for given in line:
                    if (at, seal) == (given["at"], given["seal"]) and agrees(mac, given["mac"]):
                        if given is line[-1]:
                            return {"verdict": "good"}
                        return {"verdict": "replaced", "receipt": line[-1]}
        return {"verdict": "false"}
