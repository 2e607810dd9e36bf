"""OpenAI's Codex, through `codex app-server`: `codex exec` keeps quiet about subagents and compactions."""

import asyncio
import contextlib
import json
import shlex
import time
from collections.abc import Mapping
from importlib.metadata import version
from pathlib import Path

from pydantic import Field, JsonValue

from engram.agents.locating import native_program, version_of, with_program_anchored
from engram.agents.options import read_options, require_model
from engram.agents.program import PATIENCE_MS, Json, JsonTurn, ProgramOptions, tool_servers
from engram.agents.protocol import AgentContext, Installation
from engram.agents.skill_links import link_skills, note_other_skills
from engram.agents.traffic import text_of
from engram.errors import RunStopped
from engram.events import Compacted
from engram.sandbox.protocol import WORKSPACE, Mount
from engram.settings import Settings

PACKAGE = "@openai/codex"
INSTALLED = "/opt/codex"
CARRY_ON = "Carry on with my last message."
FIXED: Json = {
    "model_provider": "engram",
    "approval_policy": "never",
    "sandbox_mode": "danger-full-access",  # its own sandbox cannot start inside ours
    "web_search": "disabled",
    "check_for_update_on_startup": False,
    "analytics.enabled": False,
    "feedback.enabled": False,
    **{f"features.{name}": False for name in ("apps", "plugins", "image_generation", "daemon_auto_start")},
}
_NOT_TOOLS = {"userMessage", "agentMessage", "reasoning", "plan", "contextCompaction", "hookPrompt"}


class Options(ProgramOptions):
    program: str = "codex"
    bundled_skills: bool = False
    config: dict[str, JsonValue] = Field(default_factory=dict)  # as in Codex's config.toml


class CodexAgent:
    skills_folder = ".agents/skills"

    def __init__(self, context: AgentContext) -> None:
        self._context = context
        self._options = read_options(Options, context.options, "codex")
        link_skills(context, self.skills_folder)

    @staticmethod
    def prepare(settings: Settings, folder: Path) -> Settings:
        require_model(settings, "openai", "OpenAI's Responses API")
        program = read_options(Options, settings.agent_options, "codex").program
        return with_program_anchored(settings, program, folder)

    @staticmethod
    def locate(options: Mapping[str, JsonValue]) -> Installation:
        named = read_options(Options, options, "codex").program
        program = native_program(named, PACKAGE, "vendor/*/bin/codex")
        whole = program.parent.parent  # with its ripgrep and its host for tool calls in JavaScript
        if (whole / "codex-package.json").exists():
            return Installation(version_of(program, PACKAGE), [Mount(whole, INSTALLED)])
        return Installation(version_of(program, PACKAGE), [Mount(program, f"{INSTALLED}/bin/codex")])

    async def take_turn(self, message: str, *, resumed: bool = False) -> str:
        argv = [self._context.sandbox.inside(f"{INSTALLED}/bin/codex"), "app-server"]
        for key, value in [*self._options.config.items(), *self._config().items()]:
            argv += ["--config", f"{key}={_toml(value)}"]
        return await _Turn(self._context, self._options.idle_seconds, message).run(argv, self._options.env)

    async def close(self) -> None:
        pass

    def _config(self) -> Json:
        context = self._context
        assert context.route is not None
        endpoint = context.route.endpoint
        config = FIXED | {"model": endpoint.name, "skills.bundled.enabled": self._options.bundled_skills}
        config["model_providers.engram"] = {
            "name": "Engram",
            "base_url": f"{context.sandbox.gateway_url}/v1",
            "wire_api": "responses",
            "request_max_retries": 0,
            "stream_max_retries": 0,
            "stream_idle_timeout_ms": PATIENCE_MS,
        }
        if endpoint.context_window:
            config["model_context_window"] = endpoint.context_window
        for name, started in tool_servers(context).items():
            config[f"mcp_servers.{name}"] = started | {"required": True, "startup_timeout_sec": 120}
        return config


class _Turn(JsonTurn):
    """JSON-RPC. Each request's id is its method, since no two of a kind are open at once."""

    title = "Codex"

    def __init__(self, context: AgentContext, idle_seconds: float, message: str) -> None:
        super().__init__(context, idle_seconds)
        self._message = message
        self._thread_file = context.private / "codex-thread"
        self._thread = self._thread_file.read_text() if self._thread_file.exists() else None
        self._compacting = self._has_recovered = False

    def begin(self, stdin: asyncio.StreamWriter) -> None:
        self._stdin = stdin
        self._ask("initialize", clientInfo={"name": "engram", "version": version("engram-eval")})

    def understand(self, message: Json) -> None:
        if self.is_done:
            return
        if "method" not in message:
            self._hear_answer(message["id"], message)
        elif "id" in message:
            refusal = {"code": -32601, "message": "Nobody can answer here. Ask the user in your reply."}
            self._send(id=message["id"], error=refusal)
        elif message["method"] in ("item/started", "item/completed"):
            self._hear_item(message["params"], completed=message["method"] == "item/completed")
        elif message["method"] == "turn/completed" and message["params"]["threadId"] == self._thread:
            self._hear_end(message["params"]["turn"])

    def _hear_answer(self, method: str, answer: Json) -> None:
        place = {"cwd": self.context.sandbox.inside(WORKSPACE)}
        if "error" in answer:
            cause = str(answer["error"]["message"])
            if "required MCP server" in cause:  # never the agent's fault, in any turn
                raise RunStopped(f"Codex could not start a tool server: {cause}")
            self._finish(cause)
        elif method == "initialize":
            self._send(method="initialized")
            if self._thread:
                self._ask("thread/resume", threadId=self._thread, excludeTurns=True, **place)
            else:
                self._ask("skills/list", cwds=[place["cwd"]])
        elif method == "skills/list":
            found = [skill for entry in answer["result"]["data"] for skill in entry["skills"]]
            note_other_skills(self.context, self.title, [s["name"] for s in found if s["enabled"]])
            self._ask("thread/start", developerInstructions=self.context.instructions or None, **place)
        elif method in ("thread/start", "thread/resume"):
            self._thread = answer["result"]["thread"]["id"]
            self._thread_file.write_text(self._thread)
            self.ready()
            self._start_turn(self._message)

    def _hear_item(self, params: Json, *, completed: bool) -> None:
        item = params["item"]
        kind, call_id = item["type"], f"{params['threadId']} {item['id']}"
        if kind in _NOT_TOOLS:
            if completed and kind == "contextCompaction":
                self.context.emit(Compacted())
            elif completed and kind == "agentMessage" and params["threadId"] == self._thread:
                self.say(item["text"])
        elif completed:
            failed = item.get("status") in ("failed", "declined")
            self.close_call(call_id, _output_of(item), failed=failed)
        elif kind == "commandExecution":
            command = _unwrapped(item["command"])
            self.open_call(call_id, "exec_command", {"cmd": command, "workdir": item["cwd"]}, command)
        elif kind == "fileChange":
            self.open_call(call_id, "apply_patch", {"changes": item["changes"]})
        elif kind == "mcpToolCall":
            self.open_call(call_id, item["tool"], item["arguments"], server=item["server"])
        else:
            shown = {key: item[key] for key in ("prompt", "path", "query") if item.get(key)}
            self.open_call(call_id, item.get("tool") or kind, shown)

    def _hear_end(self, turn: Json) -> None:
        """Codex compacts ahead of a window that it knows, and gives up at one that it does not."""
        compacting, self._compacting = self._compacting, False
        if turn["status"] == "completed" and compacting:
            self._start_turn(CARRY_ON)
        elif turn["status"] == "completed":
            self._finish(None)
        elif self.overflow and not self._has_recovered:
            self._compacting = self._has_recovered = True
            self._ask("thread/compact/start", threadId=self._thread)
        else:
            self._finish(str((turn.get("error") or {}).get("message") or turn["status"]))

    def _start_turn(self, text: str) -> None:
        self._ask("turn/start", threadId=self._thread, input=[{"type": "text", "text": text}])

    def _finish(self, failure: str | None) -> None:
        self.failure, self.answered_at = failure, time.time()
        self._stdin.close()

    def _ask(self, method: str, **params: object) -> None:
        self._send(id=method, method=method, params=params)

    def _send(self, **message: object) -> None:
        self._stdin.write(json.dumps(message, ensure_ascii=False).encode(errors="replace") + b"\n")


def _unwrapped(command: str) -> str:
    """The model's own command, without the `bash -lc` around it."""
    with contextlib.suppress(ValueError):
        _, flag, inner = shlex.split(command)
        if flag in ("-lc", "-c"):
            return inner
    return command


def _output_of(item: Json) -> str:
    result, error = item.get("result"), item.get("error")
    if isinstance(error, dict):
        return str(error.get("message"))
    return text_of(result.get("content") if isinstance(result, dict) else item.get("aggregatedOutput"))


def _toml(value: JsonValue) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_toml(key)} = {_toml(each)}" for key, each in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(_toml, value)) + "]"
    return json.dumps(value, ensure_ascii=False)
