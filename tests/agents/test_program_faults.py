"""Stand-ins for Codex and Claude Code that misbehave, and runs that are refused before they start."""

import json

import pytest

from engram.agents.claude_code import ClaudeCodeAgent
from engram.agents.codex import CodexAgent
from engram.agents.program import JsonTurn
from engram.cli.choices import read_choices
from engram.cli.doctor import doctor
from engram.errors import InputError, RunStopped
from tests.local_jobs import play
from tests.provider import Provider, Reply
from tests.runs import CHECKOUT, SOLVE, small_task

MODELS = {"codex": "openai:m", "claude-code": "anthropic:m"}
ANSWERS = {
    "codex": [
        {"id": "thread/start", "result": {"thread": {"id": "t"}}},
        {
            "method": "item/completed",
            "params": {"threadId": "t", "item": {"type": "agentMessage", "id": "i", "text": "Done."}},
        },
        {"method": "turn/completed", "params": {"threadId": "t", "turn": {"status": "completed"}}},
    ],
    "claude-code": [
        {"type": "system", "subtype": "init", "session_id": "s", "mcp_servers": [], "skills": []},
        {"type": "result", "is_error": False, "result": "Done."},
    ],
}
GARBAGE = r"""printf 'Welcome!\n\377\376\n{"type": \n{}\n[1]\n{"method": "item/started", "type": "user"}\n'"""
both = pytest.mark.parametrize("agent", MODELS)


def program_at(path, script):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f'#!/bin/sh\n[ "$1" = --version ] && echo "stand-in 9.8.7" && exit\n{script}\n')
    path.chmod(0o755)
    return path


async def play_stand_in(tmp_path, agent, program):
    with Provider([Reply("Unused.")]) as provider:
        roles = {"agent": provider.endpoint(MODELS[agent])}
        task = small_task(tmp_path, more="rounds = 1")
        return await play(task, agent=agent, agent_options={"program": str(program)}, roles=roles)


@both
@pytest.mark.slow
async def test_start_up_garbage_and_a_hang_after_the_answer_cost_nothing(agent, tmp_path, monkeypatch):
    monkeypatch.setattr(JsonTurn, "linger_seconds", 1.5)
    answer = "\n".join(f"echo '{json.dumps(line)}'" for line in ANSWERS[agent])
    script = f"{SOLVE}\nsleep 1.5\n{GARBAGE}\n{answer}\nwhile echo '{{}}'; do sleep 0.2; done"
    played = await play_stand_in(tmp_path, agent, program_at(tmp_path / "program", script))
    assert (played.row.outcome, played.of_type("turn_ended")[0].reply) == ("delivered", "Done.")
    assert played.row.coding_seconds < 1.5 and played.row.waiting_seconds >= 3


@both
@pytest.mark.parametrize(
    ("script", "said"),
    [
        ("echo panic >&2; exit 101", "status 101. Its last output: panic"),
        (GARBAGE, "no answer. Its last output: Welcome!"),
    ],
)
async def test_a_crash_or_garbage_is_an_agent_error(agent, script, said, tmp_path):
    script = f"echo '{json.dumps(ANSWERS[agent][0])}'\n{SOLVE}\n{script}"
    played = await play_stand_in(tmp_path, agent, program_at(tmp_path / "program", script))
    assert (played.row.outcome, played.row.score) == ("agent_error", 1)
    assert said in played.of_type("trajectory_ended")[0].detail


async def test_a_launcher_that_cannot_work_in_the_sandbox_stops_the_run_and_scores_nothing(tmp_path):
    launcher = program_at(tmp_path / "launcher", "")
    launcher.write_text(f'#!/bin/sh\nexec {program_at(tmp_path / "real", "")} "$@"\n')
    with pytest.raises(RunStopped, match=r"did not start.*real: not found"):
        await play_stand_in(tmp_path, "codex", launcher)


def test_the_binary_behind_npms_launcher_is_found_under_a_home(tmp_path, monkeypatch):
    package = tmp_path / ".nvm/lib/node_modules/@openai/codex"
    whole = package / "node_modules/@openai/codex-linux-x64/vendor/x86_64"
    program_at(whole / "bin/codex", "")
    (whole / "codex-package.json").touch()
    (tmp_path / "codex").symlink_to(program_at(package / "bin/codex.js", ""))
    monkeypatch.setenv("PATH", str(tmp_path))
    found = CodexAgent.locate({})
    assert (found.version, [mount.source for mount in found.mounts]) == ("9.8.7", [whole])


def test_a_missing_or_broken_program_gets_the_install_command(tmp_path, monkeypatch, capsys):
    program_at(tmp_path / "claude", "").write_text("#!/bin/sh\necho no binary >&2; exit 1")
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(InputError, match=r"no binary.*npm install -g @anthropic-ai/claude-code"):
        ClaudeCodeAgent.locate({})
    monkeypatch.setattr("engram.cli.doctor._machine", list)
    program_at(tmp_path / "claude", "")
    doctor()
    lines = [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()]
    assert (
        "missing agent codex codex is not on the PATH. Install it with `npm install -g @openai/codex`."
        in lines
    )
    assert "ok agent claude-code 9.8.7, with --model anthropic:NAME" in lines


@pytest.mark.parametrize(
    ("given", "said"),
    [
        ({"agent": "codex"}, "needs a model.*--model openai:NAME"),
        ({"agent": "Claude-Code"}, "needs a model.*--model anthropic:NAME"),
        ({"agent": "codex", "model": "anthropic:m"}, "Responses API, so it cannot use anthropic:m"),
        ({"agent": "claude-code", "model": "openai:m"}, "Messages API, so it cannot use openai:m"),
        ({"agent": "command"}, r"\[agent_options\] command ="),
        ({"agent": "manual", "cluster": "auto"}, "cannot run on a cluster"),
        ({"agent": "manual", "concurrency": 2}, "one trajectory at a time"),
        ({"agent": "manual", "max_tokens": 5}, "tokens are unknown"),
    ],
)
def test_a_run_that_cannot_work_is_refused(given, said):
    with pytest.raises(InputError, match=said):
        read_choices(None, given)


async def test_a_package_adds_an_agent_through_its_entry_point(tmp_path, monkeypatch):
    (tmp_path / "parrot-1.0.dist-info").mkdir()
    (tmp_path / "parrot-1.0.dist-info/METADATA").write_text("Name: parrot\nVersion: 1.0\n")
    (tmp_path / "parrot-1.0.dist-info/entry_points.txt").write_text(
        "[engram.agents]\nparrot = parrot:Parrot\n"
    )
    manual = (CHECKOUT / "docs/agents.md").read_text()
    (tmp_path / "parrot.py").write_text(manual.partition("```python\n")[2].partition("```")[0])
    monkeypatch.syspath_prepend(tmp_path)
    assert read_choices(None, {"agent": "parrot"}).settings.agent == "parrot"
    played = await play(small_task(tmp_path, more="rounds = 1"), agent="parrot")
    assert played.of_type("turn_ended")[0].reply == played.of_type("user_spoke")[0].text
