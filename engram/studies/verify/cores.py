"""Turns at this machine's cores."""

import asyncio
import contextlib
from collections.abc import AsyncIterator


class Cores:
    def __init__(self, count: int) -> None:
        self._count = count
        self.one = asyncio.Semaphore(count)
        self._gathering = asyncio.Lock()  # two that each held some would wait for ever

    @contextlib.asynccontextmanager
    async def all(self) -> AsyncIterator[None]:
        async with self._gathering, contextlib.AsyncExitStack() as held:
            for _ in range(self._count):
                await held.enter_async_context(self.one)
            yield
