"""Codex, Claude Code and mini-swe-agent themselves, in the sandbox, against a loopback model."""

import asyncio
import json
import os
import signal
from dataclasses import replace

import pytest

from engram.agents.protocol import ToolServer
from engram.studies import task_jobs
from engram.trajectory.seat import Equipment
from tests.agents.programs import CLAUDE, CODEX, MINI, VERSIONS, npm_bin
from tests.banks.examples import play_with, write_skill
from tests.local_jobs import play, see_through, trajectory_job
from tests.provider import Call, Fault, Provider, Reply, Tokens
from tests.runs import SOLVE, engram, finish, model_options, rows, small_task, start, wait_for

pytestmark = pytest.mark.slow
both = pytest.mark.parametrize("program", [CODEX, CLAUDE], ids=lambda program: program.name)
all_three = pytest.mark.parametrize("program", [CODEX, CLAUDE, MINI], ids=lambda program: program.name)
SUMMARY = Reply("<summary>The work so far.</summary>")


def notices(played):
    return {notice.kind: notice.text for notice in played.of_type("notice")}


def commands(played):
    return [call.command for call in played.of_type("tool_call") if call.command]


def skill(name, description):
    return f"---\nname: {name}\ndescription: {description}\n---\nThe text of {name}.\n"


@all_three
async def test_one_conversation_is_metered_exactly_and_survives_a_kill(program, tmp_path):
    in_second_turn, loop = asyncio.Event(), asyncio.get_running_loop()
    steps = iter(
        [
            program.runs("echo oops; exit 3", "Looking."),
            program.runs("echo oops; exit 3"),
            program.runs(SOLVE),
            program.replies("First reply."),
            program.runs("echo lost-work > lost"),
            None,
            program.runs("ls"),
            program.replies("Second reply."),
            program.replies("Third reply."),
        ]
    )

    async def script(request):
        if step := next(steps):
            return step
        loop.call_soon_threadsafe(in_second_turn.set)
        return await asyncio.Future()

    with Provider(script, strict=program is not CODEX) as provider:
        job = trajectory_job(small_task(tmp_path, stages=2), **program.settings(provider))
        first = asyncio.create_task(job.run(task_jobs.play))
        await asyncio.wait([first, asyncio.create_task(in_second_turn.wait())], return_when="FIRST_COMPLETED")
        assert first.cancel(), job.events[-3:]
        await asyncio.gather(first, return_exceptions=True)
        played = await see_through(job)

    row = played.row
    assert (row.outcome, row.score, row.user_turns, row.model_calls) == ("delivered", 1, 3, 7)
    assert Tokens.counted(job.events) == provider.billed
    assert row.context_tokens + row.lost_context_tokens == provider.billed.context_tokens
    assert row.output_tokens + row.lost_output_tokens == provider.billed.output_tokens
    replies = [turn.reply for turn in played.of_type("turn_ended")]
    assert replies == ["First reply.", "Second reply.", "Third reply."]
    assert commands(played) == ["echo oops; exit 3", "echo oops; exit 3", SOLVE, "ls"]
    assert (row.failed_commands, row.repeated_commands) == (2, 1)
    assert [said.text for said in played.of_type("agent_said")] == ["Looking."]
    assert "main.py" in (listing := played.of_type("tool_call")[-1].output) and "lost" not in listing
    last = json.dumps(provider.requests[-1].body, ensure_ascii=False)
    spoken = [json.dumps(said.text, ensure_ascii=False)[1:-1] for said in played.of_type("user_spoke")]
    assert [last.count(text) for text in [*spoken, "First reply.", "Second reply."]] == [1] * 5
    assert "lost-work" not in last
    assert not any("web" in tool.lower() for tool in provider.requests[0].tools)
    assert notices(played) == {}


@both
async def test_only_the_bank_arm_has_skills_and_no_arm_has_the_real_home(program, tmp_path, monkeypatch):
    home, bank = tmp_path / "home", tmp_path / "bank"
    for folder in (".agents", ".codex", ".claude"):
        write_skill(home / folder / "skills", "from-home", skill("from-home", "private-word"))
        for name in ("AGENTS.md", "CLAUDE.md"):
            (home / folder / name).write_text("private-word")
    (home / ".codex/config.toml").write_text('developer_instructions = "private-word"')
    (home / ".claude/settings.json").write_text('{"language": "private-word"}')
    for name, folder in {"HOME": "", "CODEX_HOME": ".codex", "CLAUDE_CONFIG_DIR": ".claude"}.items():
        monkeypatch.setenv(name, str(home / folder))
    write_skill(bank, "deep/unlike", skill("quokka", "Use when: hopping"))
    write_skill(bank, "wombat", skill("wombat", "Digging burrows").replace("\n", "\r\n"))
    write_skill(bank, "numbat", skill("numbat", "Eating termites"))
    folder = ".claude" if program is CLAUDE else ".agents"
    by_file = program.runs(f"cat ~/{folder}/skills/wombat/SKILL.md")
    by_name = Reply(calls=[Call("Skill", {"skill": "quokka"})])
    opening = [by_name if program is CLAUDE else program.runs("cat /skills/deep/unlike/SKILL.md"), by_file]
    task, work = small_task(tmp_path), [program.runs(SOLVE), Reply("Done.")]

    with Provider([*opening, *work]) as provider:
        banked = await play_with(task, bank, **program.settings(provider))
    with Provider(work) as plain:
        baseline = await play(task, **program.settings(plain))

    for word in (b"quokka", b"Use when: hopping", b"wombat", b"Digging burrows", b"Eating termites"):
        assert word in provider.requests[0].raw
        assert not any(word in request.raw for request in plain.requests)
    assert [b"The text of quokka" in request.raw for request in provider.requests[:2]] == [False, True]
    assert not any(b"private-word" in request.raw for request in provider.requests + plain.requests)
    assert (banked.row.skills_opened, baseline.row.skills_opened) == (2, 0)
    assert notices(banked) == notices(baseline) == {}


@both
async def test_a_listing_that_drops_skills_and_the_bundled_skills_are_reported(program, tmp_path):
    for number in range(300):
        name = f"habit-{number:03}"
        write_skill(tmp_path / "bank", name, skill(name, f"Case {number}. " + "Mind the long words. " * 20))
    with Provider([program.runs(SOLVE), Reply("Done.")]) as provider:
        settings = program.settings(provider, bundled_skills=True)
        played = await play_with(small_task(tmp_path), tmp_path / "bank", **settings)
    assert provider.requests[0].raw.count(b"Mind the long words. " * 19) < 300
    said = notices(played)
    assert "of 300 skills" in said.get("skills_not_listed", "") + said.get("skills_cut_short", "")
    assert ("skill-creator" if program is CODEX else "simplify") in said["other_skills"]


@both
async def test_subagents_and_compactions_are_metered(program, tmp_path):
    if program is CODEX:
        delegate = Call("multi_agent_v1.spawn_agent", {"message": "The errand"})
    else:
        delegate = Call(
            "Agent", {"description": "Errand", "prompt": "The errand", "subagent_type": "Explore"}
        )
    errand_done = asyncio.Event()
    full = program.runs(SOLVE, tokens=Tokens(149_000, 5))
    steps = iter([Reply(calls=[delegate]), program.runs("true"), full])

    async def script(request):
        if any(m.role == "user" and m.text.strip().endswith("The errand") for m in request.messages):
            if not request.tool_results:
                return program.runs("echo from-the-subagent")
            errand_done.set()
            return Reply("The subagent is done.")
        if "Do NOT call any tools" in request.last.text:  # how Claude Code asks for one
            return SUMMARY
        if request.tool_results:
            await asyncio.wait_for(errand_done.wait(), 60)
        return next(steps, Reply("Done."))

    with Provider(script) as provider:
        played = await play(small_task(tmp_path), **program.settings(provider, {"context_window": 150_000}))
    assert (played.row.outcome, played.row.compactions) == ("delivered", 1)
    assert "echo from-the-subagent" in commands(played)
    assert Tokens.counted(played.events) == provider.billed
    assert played.row.model_calls == len(provider.requests)
    assert list(provider.ledger) == [program.model.partition(":")[2]]
    assert {turn.reply for turn in played.of_type("turn_ended")} == {"Done."}


@both
async def test_an_overflow_is_compacted_and_failing_that_is_the_outcome(program, tmp_path):
    overflow = Fault.overflow("messages" if program is CLAUDE else "responses")
    steps = [program.runs("true"), program.runs(SOLVE), overflow, SUMMARY, Reply("Done."), overflow]
    with Provider(steps) as provider:
        played = await play(small_task(tmp_path), **program.settings(provider))
    assert [turn.reply for turn in played.of_type("turn_ended")] == ["Done.", None]
    assert (played.row.outcome, played.row.compactions) == ("context_overflow", 1)


NOTES_SERVER = """
import json, sys
for request in map(json.loads, sys.stdin):
    result = {
        "initialize": {"protocolVersion": "2025-06-18", "capabilities": {"tools": {}},
                       "serverInfo": {"name": "notes", "version": "1"}},
        "tools/list": {"tools": [{"name": "recall", "inputSchema": {"type": "object"}}]},
        "tools/call": {"content": [{"type": "text", "text": "It is in rates.py."}]},
    }.get(request["method"])
    answer = {"result": result} if result else {"error": {"code": -32601, "message": "No such method."}}
    if "id" in request:
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], **answer}), flush=True)
"""


@both
async def test_instructions_tool_servers_and_a_rate_limit(program, tmp_path, monkeypatch):
    server = ToolServer(name="notes", argv=["python3", "-c", NOTES_SERVER])
    more = {"instructions": "A standing rule. " * 10_000, "tool_servers": [server]}
    monkeypatch.setattr(task_jobs, "Equipment", lambda *given, **named: Equipment(*given, **named, **more))
    recall = Call("mcp__notes.recall" if program is CODEX else "mcp__notes__recall", {})
    steps = [Fault.rate_limit(2), Reply(calls=[recall]), program.runs(SOLVE), Reply("Done.")]
    with Provider(steps) as provider:
        played = await play(small_task(tmp_path), **program.settings(provider))
    assert [request.raw.count(b"A standing rule.") for request in provider.requests] == [10_000] * 5
    call = played.of_type("tool_call")[0]
    assert (call.server, call.tool, call.output) == ("notes", "recall", "It is in rates.py.")
    assert played.row.model_calls == 4 and played.row.waiting_seconds > 2


async def test_codex_calls_its_tools_from_javascript_with_its_own_models(tmp_path):
    def from_javascript(command):
        return Reply(calls=[Call("exec", f"text(await tools.exec_command({json.dumps({'cmd': command})}))")])

    bank = write_skill(tmp_path / "bank")
    reading = from_javascript("cat /skills/quokka-habits/SKILL.md")
    config = {"model_reasoning_effort": "high", "features": {"goals": False}, "model": "another"}
    with Provider([reading, from_javascript(SOLVE), Reply("Done.")]) as provider:
        settings = replace(CODEX, model="openai:gpt-6-sol").settings(provider, config=config)
        played = await play_with(small_task(tmp_path), bank, **settings)
    assert (played.row.score, played.row.skills_opened, commands(played)[1:]) == (1, 1, [SOLVE])
    assert (provider.requests[0].model, provider.requests[0].field("reasoning")["effort"]) == (
        "gpt-6-sol",
        "high",
    )
    assert provider.requests[0].headers["x-openai-internal-codex-responses-lite"] == "true"
    assert notices(played) == {}


def test_a_run_finds_the_program_under_the_home_and_goes_on_after_sigkill(tmp_path):
    installed = tmp_path / "home/.nvm/bin"
    installed.mkdir(parents=True)
    for name in ("codex", "claude"):
        (installed / name).symlink_to(npm_bin() / name)
    env = {"PATH": f"{installed}:{os.environ['PATH']}"}
    found = engram(tmp_path, "doctor", env=env).stdout
    assert all(version in found for version in VERSIONS.values())
    steps = iter([CODEX.runs(SOLVE), Reply("First reply."), None, Reply("Second reply.")])

    async def script(request):
        return next(steps) or await asyncio.Future()

    with Provider(script) as provider:
        options = ["--agent", "codex", "--user", "scripted", *model_options(provider), "--out", "run"]
        process = start(tmp_path, "run", "--tasks", small_task(tmp_path), *options, env=env)
        wait_for(lambda: len(provider.requests) == 3 or process.poll() is not None)
        process.kill()
        finish(process, -signal.SIGKILL)
        engram(tmp_path, "resume", "run", env=env)
    assert json.loads((tmp_path / "run/manifest.json").read_text())["versions"]["agent"] == VERSIONS["codex"]
    assert provider.requests[3].messages == provider.requests[2].messages
    (row,) = rows(tmp_path / "run")
    assert (row["outcome"], int(row["context_tokens"])) == ("delivered", provider.billed.context_tokens)
