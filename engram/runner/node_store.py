"""A node's cache of the run's folders. Its workers share it, so each object comes once."""

import asyncio
import contextlib
import fcntl
from collections.abc import AsyncIterator, Awaitable, Callable, Collection, Iterable
from pathlib import Path
from typing import Any

from engram.files import reclaim, scratch_folder
from engram.runner.messages import BATCH_BYTES, Get, Message, Put
from engram.store.objects import Objects


def pack(objects: Objects, hashes: Iterable[str]) -> dict[str, bytes]:
    """The first of these objects that fill one batch."""
    batch, size = {}, 0
    for hash in hashes:
        batch[hash] = objects.packed(hash)
        size += len(batch[hash])
        if size >= BATCH_BYTES:
            break
    return batch


def unpack(objects: Objects, batch: dict[str, bytes]) -> None:
    for hash, packed in batch.items():
        objects.put_packed(hash, packed)


class NodeStore:
    def __init__(self, root: Path, ask_driver: Callable[[Message], Awaitable[Any]]) -> None:
        self._root = root
        self._ask_driver = ask_driver
        self._objects = Objects(root / "objects", durable=False)
        self._at_driver: set[str] = set()
        self._fetching = asyncio.Lock()
        (root / "folders").mkdir(exist_ok=True)

    @contextlib.asynccontextmanager
    async def _alone(self) -> AsyncIterator[None]:
        async with self._fetching:
            with (self._root / "lock").open("a") as lock:
                while True:
                    try:
                        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                        break
                    except BlockingIOError:
                        await asyncio.sleep(0.02)
                yield

    async def _fetch(self, hashes: set[str]) -> None:
        missing = {hash for hash in hashes - self._at_driver if not self._objects.has(hash)}
        while missing:
            batch = await self._ask_driver(Get(list(missing)))
            await asyncio.to_thread(unpack, self._objects, batch)
            missing -= batch.keys()
        self._at_driver |= hashes

    async def restore(self, folder: str, target: Path) -> None:
        async with self._alone():
            await self._fetch({folder})
            await self._fetch(self._objects.chunks(folder))
        await asyncio.to_thread(self._objects.restore, folder, target)

    async def shared(self, folder: str) -> Path:
        path = self._root / "folders" / folder[:16]
        if not path.exists():
            with scratch_folder(self._root) as draft:
                await self.restore(folder, draft / "folder")
                try:
                    (draft / "folder").rename(path)
                except OSError:
                    if not path.exists():  # otherwise another job was quicker
                        raise
        return path

    async def store(self, path: Path, skip: Collection[str], leave_out: Callable[[str], None]) -> str:
        def put() -> tuple[str, set[str]]:
            reclaim(path)
            folder = self._objects.put_folder(path, skip=skip, leave_out=leave_out)
            return folder, {folder, *self._objects.chunks(folder)}

        folder, hashes = await asyncio.to_thread(put)
        while unsent := hashes - self._at_driver:
            batch = await asyncio.to_thread(pack, self._objects, unsent)
            await self._ask_driver(Put(batch))
            self._at_driver |= batch.keys()
        return folder
