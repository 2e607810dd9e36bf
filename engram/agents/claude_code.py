"""Anthropic's Claude Code, through `claude --print`."""

import asyncio
import json
import time
from collections.abc import Mapping
from pathlib import Path

from pydantic import Field, JsonValue

from engram.agents.locating import native_program, version_of, with_program_anchored
from engram.agents.options import read_options, require_model
from engram.agents.program import NO_KEY, PATIENCE_MS, Json, JsonTurn, ProgramOptions, tool_servers
from engram.agents.protocol import AgentContext, Installation
from engram.agents.skill_links import link_skills, note_other_skills
from engram.agents.traffic import text_of
from engram.errors import RunStopped
from engram.events import Compacted
from engram.files import make_way
from engram.sandbox.protocol import HOME, Mount
from engram.settings import Settings

PACKAGE = "@anthropic-ai/claude-code"
INSTALLED = "/opt/claude-code/claude"
INSTRUCTIONS = ".claude/standing-instructions.md"
HEADLESS = ["--print", "--output-format", "stream-json", "--verbose", "--dangerously-skip-permissions"]
FIXED = {
    "ANTHROPIC_API_KEY": NO_KEY,
    "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
    "DISABLE_AUTOUPDATER": "1",
    "DISABLE_TELEMETRY": "1",
    "DISABLE_ERROR_REPORTING": "1",
    "API_TIMEOUT_MS": str(PATIENCE_MS),
    "API_FORCE_IDLE_TIMEOUT": "0",
    "CLAUDE_ENABLE_STREAM_WATCHDOG": "0",
    "CLAUDE_ENABLE_BYTE_WATCHDOG": "0",
    "CLAUDE_STREAM_FIRST_BYTE_TIMEOUT_MS": str(PATIENCE_MS),
    "CLAUDE_STREAM_IDLE_TIMEOUT_MS": str(PATIENCE_MS),
}
_ALWAYS_BUNDLED = ("doctor", "plugin-authoring")  # its switch for bundled skills spares these
_FAMILIES = ("HAIKU", "SONNET", "OPUS", "FABLE")


class Options(ProgramOptions):
    program: str = "claude"
    bundled_skills: bool = False
    settings: dict[str, JsonValue] = Field(default_factory=dict)  # as in Claude Code's settings.json


class ClaudeCodeAgent:
    skills_folder = ".claude/skills"

    def __init__(self, context: AgentContext) -> None:
        self._context = context
        self._options = read_options(Options, context.options, "claude-code")
        self._session_file = context.private / "claude-session"
        link_skills(context, self.skills_folder)

    @staticmethod
    def prepare(settings: Settings, folder: Path) -> Settings:
        require_model(settings, "anthropic", "Anthropic's Messages API")
        program = read_options(Options, settings.agent_options, "claude-code").program
        return with_program_anchored(settings, program, folder)

    @staticmethod
    def locate(options: Mapping[str, JsonValue]) -> Installation:
        program = native_program(read_options(Options, options, "claude-code").program, PACKAGE, "claude")
        return Installation(version_of(program, PACKAGE), [Mount(program, INSTALLED)])

    async def take_turn(self, message: str, *, resumed: bool = False) -> str:
        session = self._session_file.read_text() if self._session_file.exists() else None
        turn = _Turn(self._context, self._options.idle_seconds, message, session)
        reply = await turn.run(self._argv(session), self._env())
        self._session_file.write_text(turn.session or "")
        return reply

    async def close(self) -> None:
        pass

    def _argv(self, session: str | None) -> list[str]:
        context = self._context
        assert context.route is not None
        argv = [context.sandbox.inside(INSTALLED), *HEADLESS, "--model", context.route.endpoint.name]
        argv += ["--disallowedTools", "WebSearch,WebFetch", "--settings", json.dumps(self._settings())]
        if context.instructions:  # in a file, as a preloaded bank is too long for an argument
            make_way(context.home, INSTRUCTIONS).write_text(context.instructions, "utf-8", "replace")
            argv += ["--append-system-prompt-file", context.sandbox.inside(f"{HOME}/{INSTRUCTIONS}")]
        argv += ["--mcp-config", json.dumps({"mcpServers": tool_servers(context)}), "--strict-mcp-config"]
        return [*argv, "--resume", session] if session else argv

    def _settings(self) -> Json:
        if self._options.bundled_skills:
            return self._options.settings
        in_bank = {skill.name for skill in self._context.skills}
        off = {name: "off" for name in _ALWAYS_BUNDLED if name not in in_bank}
        return {"skillOverrides": off, **self._options.settings}

    def _env(self) -> dict[str, str]:
        assert self._context.route is not None
        endpoint = self._context.route.endpoint
        # Subagents would pick models of their own, and a model is used only when it is named.
        env = {f"ANTHROPIC_DEFAULT_{family}_MODEL": endpoint.name for family in _FAMILIES}
        if endpoint.context_window:
            env["CLAUDE_CODE_MAX_CONTEXT_TOKENS"] = str(endpoint.context_window)
            env["CLAUDE_CODE_AUTO_COMPACT_WINDOW"] = str(endpoint.context_window)
        if endpoint.max_output_tokens:
            env["CLAUDE_CODE_MAX_OUTPUT_TOKENS"] = str(endpoint.max_output_tokens)
        if not self._options.bundled_skills:
            env["CLAUDE_CODE_DISABLE_BUNDLED_SKILLS"] = "1"
        return env | self._options.env | FIXED | {"ANTHROPIC_BASE_URL": self._context.sandbox.gateway_url}


class _Turn(JsonTurn):
    title = "Claude Code"

    def __init__(self, context: AgentContext, idle_seconds: float, message: str, session: str | None) -> None:
        super().__init__(context, idle_seconds)
        self.session = session
        self._message = message
        self._has_subagents = False  # at work in the background: the program will answer again

    @property
    def is_done(self) -> bool:
        return self.answered_at is not None and not self._has_subagents

    def begin(self, stdin: asyncio.StreamWriter) -> None:
        # A message that starts with a slash would be taken for one of the program's commands.
        message = f"\N{WORD JOINER}{self._message}" if self._message.lstrip()[:1] == "/" else self._message
        stdin.write(message.encode(errors="replace"))
        stdin.close()

    def understand(self, message: Json) -> None:
        kind = message["subtype"] if message["type"] == "system" else message["type"]
        if kind == "init":
            self._hear_start(message)
        elif kind == "compact_boundary":
            self.context.emit(Compacted())
        elif kind == "background_tasks_changed":
            self._has_subagents = any("agent" in task["task_type"] for task in message["tasks"])
        elif kind in ("assistant", "user") and isinstance(blocks := message["message"]["content"], list):
            for block in blocks:
                self._hear_block(block, is_own=kind == "assistant" and not message["parent_tool_use_id"])
        elif kind == "result":
            said = str(message.get("result") or "")
            self.failure = (said or str(message.get("errors"))) if message["is_error"] else None
            self.reply, self.answered_at = said.strip() or self.reply, time.time()

    def _hear_start(self, message: Json) -> None:
        for server in message["mcp_servers"]:
            if server["status"] == "failed":
                raise RunStopped(f"Claude Code could not start the tool server {server['name']}.")
        if self.session is None:
            note_other_skills(self.context, self.title, message["skills"])
        self.session, self.answered_at = message["session_id"], None
        self.ready()

    def _hear_block(self, block: Json, *, is_own: bool) -> None:
        if block["type"] == "text" and is_own:
            self.say(block["text"])
        elif block["type"] == "tool_use":
            tool, arguments, server = block["name"], block["input"], None
            if tool.startswith("mcp__"):
                server, _, tool = tool.removeprefix("mcp__").partition("__")
            command = arguments.get("command") if tool == "Bash" and not server else None
            self.open_call(block["id"], tool, arguments, command and str(command), server)
        elif block["type"] == "tool_result":
            output = text_of(block.get("content"))
            self.close_call(block["tool_use_id"], output, failed=bool(block.get("is_error")))
