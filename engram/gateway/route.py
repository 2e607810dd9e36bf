"""One role's way to its model, as its users see it."""

import asyncio
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from engram.gateway.answers import Api
from engram.settings import Endpoint


class Listener(Protocol):
    """Sees each call's request as the client sent it, and its answer as the client gets it."""

    def asked(self, api: Api, body: bytes) -> None: ...

    def answered(self, api: Api, status: int, body: bytes) -> None: ...


@dataclass(frozen=True)
class Route:
    endpoint: Endpoint
    socket: Path
    # Its result, not its exception, is the reason why calls are refused from then on.
    failure: asyncio.Future[Exception] = field(default_factory=asyncio.Future)
    in_flight: list[float] = field(default_factory=list)  # when each unfinished call started
    listeners: list[Listener] = field(default_factory=list)

    @property
    def busy_since(self) -> float | None:
        """The start of the oldest call in flight."""
        return min(self.in_flight, default=None)

    def fail(self, reason: Exception) -> None:
        """Refuse every later call. The first reason stands."""
        if not self.failure.done():
            self.failure.set_result(reason)
