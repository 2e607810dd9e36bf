"""The agent's seat: its sandbox and its route, its clock, its budgets and its checkpoints."""

import asyncio
import contextlib
import time
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol

from pydantic import BaseModel, JsonValue

from engram.agents.clock import Clock
from engram.agents.protocol import Agent, AgentContext, Skill, ToolServer
from engram.agents.registry import agent_class
from engram.events import Event, Interval, LinesChanged, ModelCall, TurnEnded, TurnStarted
from engram.files import TooLarge, reclaim
from engram.gateway.route import Route
from engram.gateway.server import Gateway
from engram.measures.time import coding_seconds, without
from engram.sandbox.layout import Layout
from engram.sandbox.protocol import HOME, WORKSPACE, Load, Mount
from engram.sandbox.session import Session, open_sandbox
from engram.settings import Settings
from engram.trajectory.churn import Churn

CHECKPOINT_SECONDS = 300
LOOK_SECONDS = 5
LEAST_SLEEP_SECONDS = 1


class Journal(Protocol):
    """Where a trajectory's events and checkpoints go."""

    @property
    def pausing(self) -> bool: ...

    def emit(self, event: Event) -> None: ...

    async def checkpoint(
        self, state: JsonValue, folders: Mapping[str, Path], events: Sequence[Event] = ()
    ) -> None: ...


class BudgetSpent(Exception):
    """Its text says which: minutes or tokens."""


class Tally(BaseModel):
    """The part of a trajectory's state that the seat keeps."""

    turns: int = 0  # finished
    within_turn: bool = False
    coding_seconds: float = 0
    tokens: int = 0


@dataclass(frozen=True)
class Equipment:
    """What a study gives the agent. The arms of a study differ in this alone."""

    mounts: Sequence[Mount] = ()
    env: Mapping[str, str] = field(default_factory=dict)
    hidden: Sequence[Path] = ()
    instructions: str = ""
    skills: Sequence[Skill] = ()
    tool_servers: Sequence[ToolServer] = ()
    reference: Path | None = None
    inspect_request: Callable[[bytes], None] | None = None


def seat_folders(scratch: Path) -> dict[str, Path]:
    """What every checkpoint holds. Fill or restore them before the seat is opened."""
    return {name: scratch / name for name in ("workspace", "home", "private")}


class Seat:
    """Between turns every process in the sandbox is stopped, so the folders hold still."""

    sandbox: Session
    _agent: Agent

    def __init__(
        self,
        settings: Settings,
        journal: Journal,
        folders: dict[str, Path],
        tally: Tally,
        state: Callable[[], JsonValue],
    ) -> None:
        self.folders = folders
        self.tally = tally
        self._settings = settings
        self._journal = journal
        self._state = state
        self._route: Route | None = None
        self._churn = Churn(folders["workspace"], folders["private"] / "own-lines.json")
        self._looking = asyncio.Lock()
        self._clock = Clock()
        self._span: list[Event] = []  # the open TurnStarted and the calls since; empty between spans
        self._load_before = Load(0, [])
        self._awake_at = (time.time(), time.monotonic())
        self._asleep: list[Interval] = []
        self._unsaved: list[Event] = []
        self._saved_at = time.monotonic()
        self.changed_workspace = False  # in the last turn

    async def take_turn(self, message: str) -> str:
        """The reply. The caller then records it in its state, and calls `checkpoint`."""
        resumed, self.tally.within_turn = self.tally.within_turn, True
        await self._look(self._churn.skip)
        await self._open_span()
        working = asyncio.create_task(self._agent.take_turn(message, resumed=resumed))
        watchers = [asyncio.create_task(self._keep_time()), asyncio.create_task(self._keep_looking())]
        failures = [self._route.failure] if self._route else []
        reply = None
        try:
            endings: list[asyncio.Future[Any]] = [working, *watchers, *failures]
            done, _ = await asyncio.wait(endings, return_when=asyncio.FIRST_COMPLETED)
            if failures and failures[0].done():
                raise failures[0].result()
            if not working.done():
                done.pop().result()
            reply = working.result()
        finally:
            ended_at = time.time()
            for task in (working, *watchers):
                task.cancel()
            await asyncio.gather(working, *watchers, return_exceptions=True)
            if self._span:
                await self._close_span(reply, ended_at)
        self.tally.turns, self.tally.within_turn = self.tally.turns + 1, False
        self.changed_workspace = self._churn.changed or resumed
        return reply

    async def checkpoint(self) -> None:
        """The end of a turn is logged with its checkpoint, so that no finished turn is ever redone."""
        self._churn.save()
        events, self._unsaved = self._unsaved, []
        try:
            await self._journal.checkpoint(self._state(), self.folders, events)
        except TooLarge:
            self._unsaved = events
            raise
        self._saved_at = time.monotonic()

    def flush(self) -> None:
        """For a trajectory that ends with no further checkpoint."""
        for event in self._unsaved:
            self._journal.emit(event)
        self._unsaved = []

    async def _between_steps(self) -> None:
        if self._journal.pausing or time.monotonic() - self._saved_at >= CHECKPOINT_SECONDS:
            await self._close_span(None, time.time())
            await self.checkpoint()
            await self._open_span()

    async def _open_span(self) -> None:
        await self.sandbox.resume()
        self._load_before = await self.sandbox.load()
        self._clock.left_out.clear()
        self._awake_at, self._asleep = (time.time(), time.monotonic()), []
        self._span = [TurnStarted(turn=self.tally.turns + 1)]
        self._journal.emit(self._span[0])

    def _notice_sleep(self) -> None:
        """While a laptop's lid is shut the wall clock goes on, and the monotonic one does not."""
        (wall, steady), self._awake_at = self._awake_at, (time.time(), time.monotonic())
        slept = (self._awake_at[0] - wall) - (self._awake_at[1] - steady)
        if slept >= LEAST_SLEEP_SECONDS:
            self._asleep.append((wall, wall + slept))

    async def _span_so_far(self, reply: str | None, at: float) -> TurnEnded:
        self._notice_sleep()
        load = await self.sandbox.load()
        # While the agent waits for its model, a queue of its background processes costs it nothing.
        calls = [(call.started, call.at) for call in self._span if isinstance(call, ModelCall)]
        used = max(0.0, load.cpu_seconds - self._load_before.cpu_seconds)
        queued = [*load.queued[len(self._load_before.queued) :], *self._clock.left_out]
        return TurnEnded(
            at=at,
            turn=self.tally.turns + 1,
            reply=reply,
            cpu_seconds=None if self._settings.agent == "manual" else used,
            queued=[*without(queued, calls), *self._asleep],
        )

    async def _close_span(self, reply: str | None, at: float) -> None:
        await self.sandbox.pause()
        ended = await self._span_so_far(reply, at)
        self.tally.coding_seconds += coding_seconds([*self._span, ended])
        self._span = []
        self._unsaved.append(ended)
        await asyncio.to_thread(reclaim, self.folders["workspace"])
        await self._count_lines()

    async def _keep_time(self) -> None:
        allowed = 60 * (self._settings.max_minutes or float("inf")) - self.tally.coding_seconds
        while self._settings.max_minutes is not None:
            await asyncio.sleep(max(allowed, 0.1))
            if self._span:
                # A call in flight may yet turn out to be a wait, so it is not charged until it ends.
                until = (self._route and self._route.busy_since) or time.time()
                until = min(until, self._clock.doubtful_since or until)
                ended = await self._span_so_far(None, until)
                spent = self.tally.coding_seconds + coding_seconds([*self._span, ended])
                if (allowed := 60 * self._settings.max_minutes - spent) <= 0:
                    raise BudgetSpent("minutes")
        await asyncio.Future()

    async def _keep_looking(self) -> None:
        while True:
            await asyncio.sleep(LOOK_SECONDS)
            self._notice_sleep()
            await asyncio.shield(self._count_lines())

    async def _look(self, look: Callable[[], tuple[int, int] | None]) -> tuple[int, int] | None:
        async with self._looking:
            with contextlib.suppress(OSError, TooLarge):  # the agent moves things as we look
                return await asyncio.to_thread(look)
        return None

    async def _count_lines(self) -> None:
        written, removed = await self._look(self._churn.look) or (0, 0)
        if written or removed:
            self._journal.emit(LinesChanged(written=written, removed=removed))

    def _meter(self, event: Event) -> None:
        if isinstance(event, ModelCall):
            if self._span:
                self._span.append(event)
            if event.usage and event.error is None:
                self.tally.tokens += event.usage.context_tokens + event.usage.output_tokens
        self._journal.emit(event)

    def _admit(self) -> None:
        if self._settings.max_tokens is not None and self.tally.tokens >= self._settings.max_tokens:
            raise BudgetSpent("tokens")

    @contextlib.asynccontextmanager
    async def opened(self, gateway: Gateway, scratch: Path, equipment: Equipment) -> AsyncIterator[None]:
        """When the context ends, so has every process of the agent's."""
        settings = self._settings
        kind = agent_class(settings.agent)
        installation = await asyncio.to_thread(kind.locate, settings.agent_options)
        for folder in self.folders.values():
            folder.mkdir(exist_ok=True)
        own = [
            Mount(self.folders["workspace"], WORKSPACE, writable=True),
            Mount(self.folders["home"], HOME, writable=True),
        ]
        path = ":".join(filter(None, [installation.env.get("PATH"), equipment.env.get("PATH")]))
        env = {**equipment.env, **installation.env, "PATH": path}
        mounts = [*own, *equipment.mounts, *installation.mounts]
        layout = Layout(settings.sandbox, scratch / "sandbox", mounts, env, equipment.hidden, settings.limits)
        async with contextlib.AsyncExitStack() as stack:
            stack.callback(self.flush)
            if endpoint := settings.roles.get("agent"):
                socket = scratch / "agent.sock"
                route = gateway.route(
                    endpoint, "agent", self._meter, socket, self._admit, equipment.inspect_request
                )
                self._route = await stack.enter_async_context(route)
            self.sandbox = await stack.enter_async_context(
                open_sandbox(layout, self._route.socket if self._route else None)
            )
            self._agent = kind(
                AgentContext(
                    sandbox=self.sandbox,
                    route=self._route,
                    emit=self._journal.emit,
                    between_steps=self._between_steps,
                    options=settings.agent_options,
                    instructions=equipment.instructions,
                    skills=equipment.skills,
                    tool_servers=equipment.tool_servers,
                    reference=equipment.reference if settings.agent == "reference" else None,
                    workspace=self.folders["workspace"],
                    home=self.folders["home"],
                    private=self.folders["private"],
                    clock=self._clock,
                )
            )
            stack.push_async_callback(self._agent.close)
            yield
