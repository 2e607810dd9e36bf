"""Any program as the agent: the message on stdin, the reply on stdout. docs/agents.md has the contract."""

import asyncio
import hashlib
import json
import os
import shlex
import shutil
import time
from collections.abc import Mapping
from os.path import isfile
from pathlib import Path

from pydantic import Field, JsonValue, field_validator

from engram.agents.builtin.prompts import skill_list
from engram.agents.locating import absolute, anchored, mounts_in_place, needs_of, node_for
from engram.agents.options import read_options
from engram.agents.program import NO_KEY, ProgramOptions, ProgramTurn, clipped, plain, tool_servers
from engram.agents.protocol import SKILLS, AgentContext, Installation
from engram.agents.skill_links import link_skills
from engram.agents.traffic import ToolTraffic
from engram.errors import InputError
from engram.events import Notice
from engram.gateway.answers import Api
from engram.sandbox.layout import SYSTEM_PATH
from engram.sandbox.output import FLOOD_BYTES
from engram.settings import PositiveFloat, Settings

NO_COMMAND = 'Name the program in a --config file: [agent_options] command = ["./my-agent", "--flag"].'


class Options(ProgramOptions):
    command: list[str] = Field(default_factory=list)
    mounts: list[str] = Field(default_factory=list)
    list_skills: bool = False
    linger_seconds: PositiveFloat = 60
    version: str = ""

    @field_validator("command", mode="before")
    @classmethod
    def _split(cls, command: object) -> object:
        return shlex.split(command) if isinstance(command, str) else command


class CommandAgent:
    skills_folder = ".agents/skills"

    def __init__(self, context: AgentContext) -> None:
        self._context = context
        self._options = _read(context.options)
        self._turns_file = context.private / "command-turns"
        self._tools_seen = context.private / "command-tools-seen"
        link_skills(context, self.skills_folder)

    @staticmethod
    def prepare(settings: Settings, folder: Path) -> Settings:
        options = _read(settings.agent_options)
        program, *words = options.command
        words = [absolute(word, folder) if isfile(absolute(word, folder)) else word for word in words]
        paths = {
            "command": [anchored(program, folder), *words],
            "mounts": [absolute(mount, folder) for mount in options.mounts],
        }
        return settings.model_copy(update={"agent_options": {**settings.agent_options, **paths}})

    @staticmethod
    def locate(options: Mapping[str, JsonValue]) -> Installation:
        given = _read(options)
        program = _find(given.command[0])
        files = [Path(word) for word in given.command[1:] if word.startswith("/") and isfile(word)]
        node = node_for(program)
        needs = [*needs_of(program), *files, *map(Path, given.mounts), *filter(None, [node])]
        content = hashlib.sha256(b"".join(path.read_bytes() for path in (program, *files)))
        return Installation(
            f"{given.version or program.name} (files {content.hexdigest()[:12]})",
            mounts_in_place(needs),
            {"PATH": str(node.parent)} if node and str(node.parent) not in SYSTEM_PATH.split(":") else {},
        )

    async def take_turn(self, message: str, *, resumed: bool = False) -> str:
        context, options = self._context, self._options
        number = int(self._turns_file.read_text()) + 1 if self._turns_file.exists() else 1
        if number == 1:
            listing = skill_list(context) if options.list_skills else ""
            message = "\n\n".join(filter(None, [listing, context.instructions, message]))
        turn = _Turn(context, options, message)
        try:
            return await turn.run([str(_find(options.command[0])), *options.command[1:]], self._env(number))
        finally:
            self._turns_file.write_text(str(number))
            if turn.traffic.calls_seen:
                self._tools_seen.touch()

    async def close(self) -> None:
        if not self._tools_seen.exists():
            text = "The program's model traffic held no tool call, so its commands and reading are unknown."
            self._context.emit(Notice(kind="tools_unseen", text=text))

    def _env(self, number: int) -> dict[str, str]:
        context = self._context
        env = {"ENGRAM_TURN": str(number)}
        if context.skills:
            env["ENGRAM_SKILLS"] = context.sandbox.inside(SKILLS)
        if context.tool_servers:
            env["ENGRAM_MCP_CONFIG"] = json.dumps({"mcpServers": tool_servers(context)})
        if context.route:
            gateway = context.sandbox.gateway_url
            env |= {
                "ENGRAM_GATEWAY": gateway,
                "ENGRAM_PROVIDER": context.route.endpoint.provider,
                "ENGRAM_MODEL": context.route.endpoint.name,
                "OPENAI_BASE_URL": f"{gateway}/v1",
                "OPENAI_API_KEY": NO_KEY,
                "ANTHROPIC_BASE_URL": gateway,
                "ANTHROPIC_API_KEY": NO_KEY,
            }
        return self._options.env | env


class _Turn(ProgramTurn):
    title = "The agent's program"

    def __init__(self, context: AgentContext, options: Options, message: str) -> None:
        super().__init__(context, options.idle_seconds)
        self.linger_seconds = options.linger_seconds
        self.traffic = ToolTraffic(context.emit)
        self._message = message
        self._stdout = bytearray()

    async def run(self, argv: list[str], env: Mapping[str, str]) -> str:
        status = await self.follow(argv, env)
        if status or (status is None and self.answered_at is None):
            super().hear_aside(b"" if self._last_words else bytes(self._stdout))
            raise self.error(status)
        if status is None:
            self.context.clock.left_out.append((self.active_at, time.time()))
            text = "The agent's program fell silent and did not exit. What it had printed was its reply."
            self.context.emit(Notice(kind="agent_hung", text=text))
        return plain(clipped(self._stdout.decode(errors="replace")))

    @property
    def is_done(self) -> bool:
        return self.answered_at is not None and not self.traffic.awaits_a_tool

    def begin(self, stdin: asyncio.StreamWriter) -> None:
        stdin.write(self._message.encode(errors="replace"))
        stdin.close()

    def hear(self, output: bytes) -> None:
        self._stdout += output
        self.answered_at = self.active_at = time.time()
        if len(self._stdout) > FLOOD_BYTES:
            self.failure = f"it printed over {FLOOD_BYTES >> 20} MB."
            raise self.error(None)

    def hear_aside(self, output: bytes) -> None:
        super().hear_aside(output)
        self.active_at = time.time()

    def asked(self, api: Api, body: bytes) -> None:
        super().asked(api, body)
        self.traffic.asked(api, body)

    def answered(self, api: Api, status: int, body: bytes) -> None:
        super().answered(api, status, body)
        self.traffic.answered(api, status, body)


def _read(given: Mapping[str, JsonValue]) -> Options:
    options = read_options(Options, given, "command")
    if not options.command:
        raise InputError(f"The command agent has no command. {NO_COMMAND}")
    return options


def _find(program: str) -> Path:
    """A version manager's shims are passed over, since they need the user's home."""
    folders = [folder for folder in os.get_exec_path() if Path(folder).name != "shims"]
    found = shutil.which(program, path=os.pathsep.join(folders))
    if found is None:
        cause = "is not executable (chmod +x)" if isfile(program) else "is not installed"
        raise InputError(f"agent_options.command: {program} {cause}.")
    return Path(absolute(found, Path.cwd()))
