"""The real agent programs, and how a scripted model speaks to each."""

from dataclasses import dataclass
from pathlib import Path

from engram.cli.choices import read_choices
from tests.outside import npm_programs, python_environment
from tests.provider import Call, Reply, bash
from tests.runs import CHECKOUT

VERSIONS = {"codex": "0.169.1", "claude-code": "2.1.358"}
EXAMPLE = CHECKOUT / "examples/mini-swe-agent"


def npm_bin():
    packages = f"@openai/codex@{VERSIONS['codex']}", f"@anthropic-ai/claude-code@{VERSIONS['claude-code']}"
    return npm_programs("agents", *packages)


@dataclass(frozen=True)
class Program:
    name: str
    model: str

    def settings(self, provider, endpoint=None, **options):
        roles = {"agent": provider.endpoint(self.model, **endpoint or {})}
        if self.name != "mini-swe-agent":
            program = npm_bin() / self.name.partition("-")[0]
            return {"agent": self.name, "agent_options": {"program": str(program), **options}, "roles": roles}
        python = python_environment("mini-swe-agent", "mini-swe-agent==2.4.6") / "bin/python"
        shipped = read_choices(EXAMPLE / "engram.toml", {}).settings.agent_options
        assert Path(shipped["command"][0]) == EXAMPLE / ".venv/bin/python"
        command = [str(python), *shipped["command"][1:]]
        return {"agent": "command", "agent_options": shipped | {"command": command}, "roles": roles}

    def runs(self, command, text="", **more):
        calls = {
            "codex": Call("exec_command", {"cmd": command}),
            "claude-code": Call("Bash", {"command": command}),
        }
        return Reply(text, [calls.get(self.name, bash(command))], **more)

    def replies(self, text):
        if self.name == "mini-swe-agent":
            return self.runs(f"echo COMPLETE_TASK_AND_SUBMIT_FINAL_OUTPUT; echo '{text}'")
        return Reply(text)


CODEX = Program("codex", "openai:test-model")
CLAUDE = Program("claude-code", "anthropic:claude-sonnet-4-5")
MINI = Program("mini-swe-agent", "openai:test-model")
