"""The workers on every usable node. Nodes may come and go."""

import asyncio
import contextlib
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import ray
from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

from engram.runner.job import TEST_RUNS_AT_ONCE, NodeCheck
from engram.runner.remote import RemoteWorker
from engram.runner.worker import Worker
from engram.store.nodes import Node, save_nodes
from engram.store.writer import Writer

LOOK_SECONDS = 1
START_SECONDS = 180
PATIENCE_SECONDS = 600  # for a cluster that has no node left
FAILED_STARTS = 3


@dataclass(frozen=True)
class PoolOptions:
    check: NodeCheck
    keys: Mapping[str, str]
    folder_name: str
    most_workers: int  # on one node
    max_requests: int | None
    home: str | None  # the user's own, when Ray is embedded
    tell: Callable[[str], None]
    test_runs: int = TEST_RUNS_AT_ONCE  # in one worker


class Pool:
    def __init__(self, writer: Writer, options: PoolOptions, give_up: Callable[[str], None]) -> None:
        self.workers: list[RemoteWorker] = []
        self._writer = writer
        self._options = options
        self._give_up = give_up
        self._request_slots = asyncio.Semaphore(options.max_requests or 1)
        self._nodes: dict[str, Node] = {}
        self._keepers: dict[str, list[asyncio.Task[None]]] = {}
        self._starting = 0  # first starts that are still under way
        self._actor_class: Any = ray.remote(Worker)

    @property
    def is_ready(self) -> bool:
        """The first jobs wait for every worker that is on its way, or they would all go to one."""
        return bool(self.workers) and not self._starting

    def choose(self, preferred_node: str | None) -> RemoteWorker:
        on_that_node = [worker for worker in self.workers if worker.node == preferred_node]
        return min(on_that_node or self.workers, key=lambda worker: len(worker.endings))

    async def watch_nodes(self) -> None:
        last_usable = time.monotonic()
        while True:
            try:
                described = await asyncio.to_thread(ray.nodes)
            except ray.exceptions.RayError as error:
                self._give_up(f"The Ray cluster does not answer ({type(error).__name__}).")
                return
            for description in described:
                self._consider(description)
            problems = [f"{node.name}: {node.problem}" for node in self._nodes.values() if node.problem]
            if self.workers:
                last_usable = time.monotonic()
            elif problems and len(problems) == len(self._nodes):
                self._give_up("No node can do the work. " + " ".join(problems))
            elif time.monotonic() - last_usable > PATIENCE_SECONDS:
                self._give_up(f"The cluster has had no usable node for {PATIENCE_SECONDS // 60} minutes.")
            await asyncio.sleep(LOOK_SECONDS)

    def _consider(self, description: Mapping[str, Any]) -> None:
        id, cores = description["NodeID"], int(description["Resources"].get("CPU", 0))
        if id in self._nodes and not description["Alive"] and self._nodes[id].state != "gone":
            self._note(id, state="gone")
            self._options.tell(f"The node {self._nodes[id].name} is gone.")
            for keeper in self._keepers[id]:
                keeper.cancel()
        elif id not in self._nodes and description["Alive"] and cores:
            name = description["NodeManagerAddress"]
            if any(node.name == name and node.state != "gone" for node in self._nodes.values()):
                name += f"-{id[:6]}"
            self._nodes[id] = Node(name=name, cores=cores, state="starting")
            count = min(cores, self._options.most_workers)
            self._starting += count
            self._keepers[id] = [asyncio.create_task(self._keep_a_worker(id)) for _ in range(count)]

    def _note(self, id: str, **changes: str) -> None:
        self._nodes[id] = self._nodes[id].model_copy(update=changes)
        with contextlib.suppress(OSError):  # only `engram status` reads it
            save_nodes(self._writer.run, list(self._nodes.values()))

    async def _keep_a_worker(self, id: str) -> None:
        is_first, failures = True, 0
        while self._nodes[id].state in ("starting", "working"):
            placement = NodeAffinitySchedulingStrategy(id, soft=False)
            actor = self._actor_class.options(num_cpus=0, scheduling_strategy=placement).remote()
            try:
                try:
                    problem = await self._open(actor)
                finally:
                    self._starting -= is_first
                    is_first = False
                if problem is None:
                    failures = 0
                    await self._use(id, actor)
            except (ray.exceptions.RayError, TimeoutError) as error:
                failures += 1
                said = str(error).strip().splitlines() or ["it timed out"]
                problem = f"no worker starts there: {said[-1]}" if failures >= FAILED_STARTS else None
                await asyncio.sleep(LOOK_SECONDS)
            finally:
                ray.kill(actor)
            if problem is not None and self._nodes[id].state != "left out":
                self._note(id, state="left out", problem=problem)
                self._options.tell(f"The node {self._nodes[id].name} is left out: {problem}")

    async def _open(self, actor: Any) -> str | None:
        """What keeps the node from working. Only a node that has passed is given the keys."""
        options = self._options
        async with asyncio.timeout(START_SECONDS):
            found = await actor.inspect.remote(options.check, options.home)
            if isinstance(found, str):
                return found
            for name, version in options.check.versions.items():
                if found.get(name) != version:
                    return f"it has {name} {found.get(name)}, and the run has {version}."
            await actor.open.remote(
                options.folder_name, options.keys, options.max_requests is not None, options.test_runs
            )
        return None

    async def _use(self, id: str, actor: Any) -> None:
        worker = RemoteWorker(actor, self._nodes[id].name, self._writer, self._request_slots, self._give_up)
        self._note(id, state="working")
        self.workers.append(worker)
        try:
            await worker.serve()
        finally:
            self.workers.remove(worker)

    async def close(self) -> None:
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(30):
                await asyncio.gather(
                    *(worker.actor.close.remote() for worker in self.workers), return_exceptions=True
                )
        keepers = [keeper for keepers in self._keepers.values() for keeper in keepers]
        for keeper in keepers:
            keeper.cancel()
        await asyncio.gather(*keepers, return_exceptions=True)
