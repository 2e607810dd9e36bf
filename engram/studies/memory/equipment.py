"""What an arm gives its agent, and what the harness does to its memory between prompts."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement

from engram.agents.protocol import ToolServer
from engram.errors import InputError
from engram.files import remove, scratch_folder
from engram.memory.evidence import Repository
from engram.memory.findings import Memory
from engram.memory.recall import recall
from engram.sandbox.layout import Layout
from engram.sandbox.protocol import WORKSPACE, Mount
from engram.sandbox.session import open_sandbox
from engram.settings import Settings
from engram.shipped_data import PACKAGE
from engram.studies.memory.arms import NONE, NOTES, ON_DEMAND, PRELOADED, MemoryServer
from engram.trajectory.seat import Equipment

# No repository has this word, so whatever holds it can be kept from the judge.
MEMORY_FOLDER = "agent-memory"
MEMORY = f"/{MEMORY_FOLDER}"
PACKAGES = "/packages"
SERVER_CODE = f"/engram/{MEMORY_FOLDER}"
DATABASE = "memory.db"
NOTES_FILE = "NOTES.md"
REVIEW_SECONDS = 600

EVERY_ARM = (
    "This is one request in a series on this repository. Each starts a new conversation, and the repository "
    "stays as you leave it, though others change it too. Nobody can answer a question: decide, and say what "
    "you assumed. Your first reply with no tool call is your whole answer. Run tests with `python -m pytest`."
)
_KEEP = "Before you reply, record what would save a later request some work"
_INSTRUCTIONS = {
    NONE: "",
    NOTES: f"Your notes in {{memory}}/{NOTES_FILE} last from one request to the next. Read them before you "
    f"explore. {_KEEP} there. Read and write them in commands that do nothing else.",
    PRELOADED: f"Findings last from one request to the next. Those that bear on this one are below. {_KEEP}, "
    "with `remember`.",
    ON_DEMAND: f"Findings last from one request to the next. Call `recall` before you explore. {_KEEP}, with "
    "`remember`.",
}


class ReviewFailed(RuntimeError):
    """A fault of the harness or of the server, and never the agent's."""


@dataclass(frozen=True)
class Arm:
    """One arm at one prompt. `memory` and `workspace` are its own folders on the host."""

    name: str
    server: MemoryServer | None  # a user's own
    settings: Settings
    scratch: Path
    hidden: Sequence[Path]

    @property
    def memory(self) -> Path:
        return self.scratch / MEMORY_FOLDER

    @property
    def workspace(self) -> Path:
        return self.scratch / "workspace"

    def equipment(self, packages: Path | None, preloaded: str) -> Equipment:
        own = self.server.instructions if self.server else _INSTRUCTIONS[self.name]
        path = [self._inside(WORKSPACE), *([packages_inside(packages, self.settings)] if packages else [])]
        return Equipment(
            mounts=[*self._mounts, *([Mount(packages, PACKAGES)] if packages else [])],
            env={"PYTHONPATH": ":".join(path)},
            hidden=self.hidden,
            instructions="\n\n".join(filter(None, [EVERY_ARM, self._filled(own), preloaded])),
            tool_servers=[self._tool_server] if self._tool_server else [],
        )

    def begin(self) -> None:
        """An arm's memory before its first prompt."""
        self.memory.mkdir()
        if self.name == NOTES:
            (self.memory / NOTES_FILE).touch()

    async def accept_pending(self) -> None:
        """Raises InputError if the agent has damaged the reference memory."""
        if self.name in (PRELOADED, ON_DEMAND):
            self._findings().review(None, "accepted")
        elif self.server and self.server.review and self._tool_server:
            async with open_sandbox(self._layout()) as sandbox:
                argv = [self._filled(word) for word in self.server.review]
                done = await sandbox.run(argv, timeout=REVIEW_SECONDS, env=self._tool_server.env)
            if done.exit_code:
                said = " ".join((done.ended_by or done.output).split())[-500:]
                raise ReviewFailed(f"The review command of {self.name} ended with {done.exit_code}: {said}")

    def preload(self, request: str) -> str:
        """What `on-demand` would get by asking about the request. Raises as `accept_pending` does."""
        if self.name != PRELOADED:
            return ""
        return recall(self._findings(), Repository(self.workspace), request, unreviewed=True)

    def _findings(self) -> Memory:
        for path in self.memory.glob(f"{DATABASE}*"):
            if path.is_symlink():  # the agent's links are never followed on the host
                remove(path)
        return Memory(self.memory / DATABASE)

    @cached_property
    def _mounts(self) -> list[Mount]:
        if self.name == NONE:
            return []
        mounts = [Mount(self.memory, MEMORY, writable=True)]
        if self.server:
            return mounts + [Mount(Path(folder), folder) for folder in self.server.mounts]
        return mounts + ([] if self.name == NOTES else _reference_server_code())

    @cached_property
    def _tool_server(self) -> ToolServer | None:
        if server := self.server:
            # A server that keeps its data in its home needs no more than that.
            env = {"HOME": "{memory}", "PYTHONPATH": ""}
            if programs := [f"{mount}/bin" for mount in server.mounts if Path(mount, "bin").is_dir()]:
                env["PATH"] = ":".join([*programs, self._layout().environment()["PATH"]])
            return ToolServer(
                name="memory",
                argv=[self._filled(word) for word in (server.command, *server.args)],
                env={name: self._filled(value) for name, value in (env | server.env).items()},
            )
        if self.name not in (PRELOADED, ON_DEMAND):
            return None
        isolated = self.settings.sandbox == "bwrap"
        argv = ["python3" if isolated else sys.executable, "-P", "-m", "engram.memory"]
        argv += [self._inside(f"{MEMORY}/{DATABASE}"), self._inside(WORKSPACE)]
        return ToolServer(
            name="memory",
            argv=argv + (["--no-recall"] if self.name == PRELOADED else []),
            env={"PYTHONPATH": SERVER_CODE if isolated else str(PACKAGE.parent)},
        )

    def _layout(self) -> Layout:
        mounts = [Mount(self.workspace, WORKSPACE), *self._mounts]
        settings = self.settings
        return Layout(settings.sandbox, self.scratch / "sandbox", mounts, {}, self.hidden, settings.limits)

    def _inside(self, target: str) -> str:
        return self._layout().inside(target)

    def _filled(self, text: str) -> str:
        return text.replace("{memory}", self._inside(MEMORY)).replace("{repo}", self._inside(WORKSPACE))

    async def _list_tools(self) -> int:
        from engram.agents.builtin.tool_servers import Connection

        assert self._tool_server
        async with open_sandbox(self._layout()) as sandbox:
            connection = Connection(sandbox, self._tool_server, REVIEW_SECONDS)
            try:
                return len(await connection.tools(set()))
            finally:
                await connection.aclose()


def packages_inside(packages: Path, settings: Settings) -> str:
    return PACKAGES if settings.sandbox == "bwrap" else str(packages)


async def try_server(name: str, server: MemoryServer, settings: Settings, hidden: Sequence[Path]) -> None:
    """A run's servers cannot be changed later, so each proves itself before a token is spent."""
    from engram.agents.builtin.tool_servers import ToolServerFailed

    with scratch_folder() as scratch:
        arm = Arm(name, server, settings, scratch, hidden)
        arm.workspace.mkdir()
        arm.begin()
        try:
            if not await arm._list_tools():
                raise InputError(f"--memory {name}: the server offers no tools.")
            await arm.accept_pending()
        except (ToolServerFailed, ReviewFailed) as error:
            raise InputError(
                f"--memory {name}: {str(error).strip()}\nThe sandbox has no network and holds little but "
                "/usr. Install the server first, and list its folder under `mounts`."
            ) from None


@cache
def _reference_server_code() -> list[Mount]:
    """The server and what it imports, and no other package: one could be the subject's next release."""
    paths = {"engram/memory": PACKAGE / "memory", "engram/errors.py": PACKAGE / "errors.py"}
    waiting, seen = [Requirement("mcp")], set()
    while waiting:
        needed = waiting.pop()
        if (name := (needed.name, frozenset(needed.extras))) in seen:
            continue
        seen.add(name)
        found = metadata.distribution(needed.name)
        tops = {file.parts[0] for file in found.files or ()} - {"..", "__pycache__"}
        paths |= {top: Path(str(found.locate_file(top))) for top in tops}
        for more in map(Requirement, found.requires or ()):
            if not more.marker or any(more.marker.evaluate({"extra": x}) for x in ("", *needed.extras)):
                waiting.append(more)
    return [Mount(path, f"{SERVER_CODE}/{top}") for top, path in sorted(paths.items()) if path.exists()]
