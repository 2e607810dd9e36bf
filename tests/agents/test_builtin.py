import asyncio
import json
import shutil
import sys
from contextlib import asynccontextmanager
from dataclasses import replace
from pathlib import Path

import pytest

from engram.agents.builtin import BuiltinAgent, prompts
from engram.agents.protocol import SKILLS, AgentContext, AgentError, ContextOverflow, Skill, ToolServer
from engram.errors import InputError, RunStopped
from engram.files import scratch_folder
from engram.sandbox.layout import Layout
from engram.sandbox.protocol import HOME, WORKSPACE, Mount
from engram.sandbox.session import open_sandbox
from tests.gateway.routes import serve
from tests.provider import Call, Fault, Provider, Reply, Tokens, bash

each_provider = pytest.mark.parametrize("provider", ["openai", "anthropic"])
streamed_or_not = pytest.mark.parametrize("stream", [False, True])
DONE = Reply("Done.")


async def nothing():
    pass


@asynccontextmanager
async def working(script, provider="openai", *, kind="bwrap", endpoint=None, **given):
    """An agent in a real sandbox. The provider refuses any history that a strict server would."""
    with scratch_folder() as root:
        work, home, private, bank = folders = [root / name for name in ("work", "home", "private", "bank")]
        for folder in folders:
            folder.mkdir()
        mounts = [Mount(work, WORKSPACE, True), Mount(home, HOME, True), Mount(bank, SKILLS)]
        async with (
            serve(script, provider, **endpoint or {}) as s,
            open_sandbox(Layout(kind, root / "box", mounts)) as sandbox,
        ):
            context = AgentContext(sandbox, s.route, s.events.append, work, home, private, nothing)
            s.context = replace(context, **given)
            s.agent = BuiltinAgent(s.context)
            try:
                yield s
            finally:
                await s.agent.close()


def edit(action, path, **arguments):
    return Call("edit_file", {"action": action, "path": path, **arguments})


def outputs(s):
    return [call.output for call in s.of_type("tool_call")]


def asks_for_summary(request):
    return prompts.SUMMARISE in request.last.text


@each_provider
@streamed_or_not
async def test_two_turns_of_work_are_counted_as_billed(provider, stream):
    script = [
        Reply("Writing it.", [edit("create", "src/a.py", text="print('é1')\n")], thinking="First a file."),
        Reply(
            calls=[edit("replace", "src/a.py", old_text="1", new_text="2"), bash("python3 src/a.py; exit 3")]
        ),
        Reply("Is two right?"),
        DONE,
    ]
    async with working(script, provider, endpoint={"stream": stream}) as s:
        assert await s.agent.take_turn("Build it.") == "Is two right?"
        assert await s.agent.take_turn("Yes.") == "Done."
        assert (s.context.workspace / "src/a.py").read_text() == "print('é2')\n"
    first, *_, last = s.provider.requests
    assert (first.tools, first.stream) == (["bash", "edit_file"], stream)
    assert b"skill" not in first.raw.lower() and last.system == first.system
    assert [m.role for m in last.messages] == [
        *("user", "assistant", "tool", "assistant", "tool", "tool", "assistant", "user")
    ]
    run = s.of_type("tool_call")[-1]
    assert (run.command, run.output, run.failed) == ("python3 src/a.py; exit 3", "é2\n\n[exit code 3]", True)
    assert last.messages[5].text == run.output and b"First a file." in last.raw
    assert [said.text for said in s.of_type("agent_said")] == ["Writing it."]
    assert Tokens.counted(s.events, "agent") == s.provider.billed


async def test_anthropic_gets_its_thinking_back_and_breakpoints_that_move_with_the_end():
    async with working([Reply(calls=[bash("true")], thinking="Hmm.")] * 3 + [DONE], "anthropic") as s:
        await s.agent.take_turn("Go.")
    body = s.provider.requests[-1].body
    assert body["messages"][1]["content"][0] == {
        "type": "thinking",
        "thinking": "Hmm.",
        "signature": "signed-1",
    }
    assert [n for n, m in enumerate(body["messages"]) if "cache_control" in m["content"][-1]] == [4, 6]
    assert "cache_control" in body["system"][-1]


@each_provider
@streamed_or_not
async def test_malformed_replies_are_survived_and_leave_a_valid_history(provider, stream):
    broken = [
        Call("bash", '{"command": "touch ran'),
        Call("bash", '["touch ran"]'),
        Call("bash", '{"command": "touch ran \\ud83d"}'),
        Call("bash", '{"a":' * 300 + "1" + "}" * 300),
        Call("bash", {"command": 5}),
        Call("bash", ""),
        bash("touch ran\0"),
        Call("no such.tool", {}),
        Call("", {}),
    ]
    script = [
        Reply(
            calls=[call for call in broken if stream or provider == "openai" or "ud83d" not in call.arguments]
        ),
        Reply(calls=[bash("echo whole"), bash("touch ran")], truncated=True),
        Reply(calls=[replace(bash("echo a"), id=""), replace(bash("echo b"), id="")]),
        *[Reply(calls=[replace(bash("echo c"), id="same")] * 2)] * 2,
        Reply(thinking="Endless", truncated=True),
        Reply(" \n"),
        Reply("Half \ud83d"),
    ]
    async with working(script, provider, endpoint={"stream": stream}) as s:
        assert await s.agent.take_turn("Go.") == ""
        assert await s.agent.take_turn("Well?") == "Half \ufffd"
        assert list(s.context.workspace.iterdir()) == []
    succeeded = [call.output.strip() for call in s.of_type("tool_call") if not call.failed]
    assert succeeded == ["whole", "a", "b", "c", "c", "c", "c"]
    assert all(json.loads(event.model_dump_json()) for event in s.events)


async def test_a_model_that_never_makes_a_usable_call_is_an_agent_error():
    async with working([Reply(calls=[Call("bash", {"cmd": "ls"})])]) as s:
        with pytest.raises(AgentError, match="10 steps"):
            await s.agent.take_turn("Go.")


@each_provider
@pytest.mark.parametrize(
    ("fault", "raised"), [(Fault(400, "No tools here."), AgentError), (Fault.bad_key(), RunStopped)]
)
async def test_a_refusal_is_the_agents_error_and_a_bad_key_is_not(provider, fault, raised):
    async with working([fault], provider) as s:
        with pytest.raises(raised, match=fault.message[:12]):
            await s.agent.take_turn("Go.")
    assert len(s.provider.requests) == 1


async def test_commands_are_bounded_in_time_and_output():
    script = [Reply(calls=[bash("echo begun; sleep 60"), bash("seq 100000"), bash("true")]), DONE]
    async with working(script, options={"command_timeout_seconds": 2, "output_limit": 1000}) as s:
        await s.agent.take_turn("Go.")
    slow, long, silent = outputs(s)
    assert "begun" in slow and "time limit of 2 s" in slow
    assert long.startswith("1\n2\n") and long.endswith("100000\n") and len(long) < 1200
    assert silent == "(no output)"


async def test_the_editor_changes_only_what_it_is_told_to():
    calls = [
        edit("replace", "-dos $x.txt", old_text="one\ntwo", new_text="1\n2"),
        edit("view", "-dos $x.txt", start_line=2, end_line=-1),
        edit("view", "long"),
        edit("replace", "long", old_text="line", new_text="x"),
        edit("replace", "long", old_text="absent", new_text="x"),
        edit("view", "long", start_line=999),
        edit("view", "absent"),
        edit("view", "huge"),
        edit("create", ".", text="x"),
        edit("create", "long"),
        edit("delete", "long"),
    ]
    async with working([Reply(calls=calls), DONE], options={"output_limit": 200}) as s:
        work = s.context.workspace
        (work / "-dos $x.txt").write_bytes(b"one\r\ntwo\r\ncaf\xe9\r\n")
        (work / "long").write_text("line\n" * 100)
        (work / "huge").write_text("x" * 3_000_000)
        await s.agent.take_turn("Go.")
        assert (work / "-dos $x.txt").read_bytes() == b"1\r\n2\r\ncaf\xe9\r\n"
        assert (work / "long").read_text() == "line\n" * 100
    assert [call.failed for call in s.of_type("tool_call")] == [False] * 3 + [True] * 8
    assert outputs(s)[1] == "2\t2\n3\tcaf\ufffd"
    assert outputs(s)[2].endswith("26\tline\n[The file has 100 lines. Go on with start_line 27.]")


async def test_the_editor_sees_the_sandboxs_files_and_not_the_hosts(tmp_path):
    outside = tmp_path / "outside.txt"
    outside.write_text("of the host")
    calls = [edit("view", str(outside)), edit("view", "link"), edit("create", "link", text="changed")]
    async with working([Reply(calls=calls), DONE]) as s:
        (s.context.workspace / "link").symlink_to(outside)
        await s.agent.take_turn("Go.")
    assert "of the host" not in str(outputs(s)) and outside.read_text() == "of the host"


async def test_skills_are_listed_with_paths_that_open():
    skill = Skill(name="money", description="Use when:\nsplitting {sums}.", folder="a/money")
    script = [Reply(calls=[edit("view", "/skills/a/money/SKILL.md")]), DONE]
    async with working(script, skills=[skill], instructions="Remember the cents.") as s:
        folder = s.context.workspace.parent / "bank/a/money"
        folder.mkdir(parents=True)
        (folder / "SKILL.md").write_text("Use integers.")
        await s.agent.take_turn("Go.")
    system = s.provider.requests[0].system
    assert "- money: Use when: splitting {sums}. (/skills/a/money/SKILL.md)" in system
    assert system.endswith("Remember the cents.") and outputs(s) == ["1\tUse integers."]


def long_work(steps):
    def script(request):
        nonlocal steps
        if asks_for_summary(request):
            return Reply("So far, so good.")
        steps -= 1
        return Reply(calls=[bash("yes 123456789 | head -200")]) if steps >= 0 else DONE

    return script


@each_provider
@pytest.mark.parametrize("window_is_known", [True, False])
async def test_a_conversation_that_outgrows_the_window_is_compacted_and_goes_on(provider, window_is_known):
    upstream = Provider(long_work(40), context_window=6000, strict=True)
    async with working(
        upstream, provider, endpoint={"context_window": 6000 if window_is_known else None}
    ) as s:
        assert await s.agent.take_turn("Round half up.") == "Done."
    assert len(outputs(s)) == 40 and 3 <= len(s.of_type("compacted")) <= 10
    # An unknown window is met once, and then known.
    assert len([call for call in s.calls if call.error]) == (0 if window_is_known else 1)
    opening = upstream.requests[-1].messages[0].text
    assert "So far, so good." in opening and "Round half up." in opening
    assert Tokens.counted(s.events) == upstream.billed


async def test_compaction_needs_neither_usage_nor_a_model_that_can_summarise():
    steps = iter(range(30))

    def script(request):
        if asks_for_summary(request) or next(steps, None) is not None:
            return Reply(calls=[bash("yes 123456789 | head -200")], report_usage=False)
        return DONE

    async with working(Provider(script, context_window=6000), endpoint={"context_window": 6000}) as s:
        assert await s.agent.take_turn("Go.") == "Done."
    assert "head -200" in s.of_type("compacted")[0].summary


@pytest.mark.parametrize(
    ("script", "requests"),
    [
        ([Fault.overflow()], 1),
        ([Reply(calls=[bash("true")]), Fault.overflow()], 6),
        ([Reply(calls=[bash("true")]), Fault.overflow(), Reply("A summary."), Fault.overflow()], 4),
    ],
)
async def test_what_cannot_be_made_to_fit_is_a_context_overflow(script, requests):
    async with working(script) as s:
        with pytest.raises(ContextOverflow):
            await s.agent.take_turn("Go.")
    assert len(s.provider.requests) == requests


@each_provider
async def test_it_goes_on_from_any_checkpoint_with_the_same_request(provider, tmp_path):
    checkpoints = []

    async def checkpoint():
        copy = shutil.copytree(s.context.private, tmp_path / str(len(checkpoints)))
        checkpoints.append((copy, len(s.provider.requests)))

    window = {"context_window": 4000}
    async with working(long_work(8), provider, endpoint=window, between_steps=checkpoint) as s:
        await s.agent.take_turn("Go.")
        assert len(checkpoints) == 8 and s.of_type("compacted")
        whole = (s.context.private / "conversation.jsonl").read_bytes()
        for folder, position in checkpoints:
            assert whole.startswith((folder / "conversation.jsonl").read_bytes())
            resumed_at = len(s.provider.requests)
            agent = BuiltinAgent(replace(s.context, private=folder))
            await agent.take_turn("Go.", resumed=True)
            await agent.close()
            assert s.provider.requests[resumed_at].raw == s.provider.requests[position].raw


async def test_a_turn_cancelled_in_a_tool_leaves_no_call_without_its_result():
    async with working([Reply(calls=[bash("touch begun; sleep 60")]), DONE]) as s:
        turn = asyncio.create_task(s.agent.take_turn("Go."))
        while not (s.context.workspace / "begun").exists() and not turn.done():
            await asyncio.sleep(0.01)
        turn.cancel()
        with pytest.raises(asyncio.CancelledError):
            await turn
        assert await s.agent.take_turn("Go.", resumed=True) == "Done."


async def test_the_tools_of_an_mcp_server():
    program = [sys.executable, str(Path(__file__).with_name("notes_server.py"))]
    calls = [
        Call("recall", {"topic": "tax"}),
        Call("recall", {"topic": "tax", "times": 20_000}),
        Call("recall", {}),
        Call("bash_2", {}),
        Call("recall", {"topic": "tax"}),
    ]
    server = ToolServer(name="notes", argv=program, env={"SHELF": "rates.py"})
    # The SDK that this server needs is not visible inside bubblewrap.
    async with working([Reply(calls=calls), DONE], kind="none", tool_servers=[server]) as s:
        assert await s.agent.take_turn("Go.") == "Done."
    ((began, started),) = s.context.clock.left_out
    assert began < started <= s.of_type("model_call")[0].started
    first = s.provider.requests[0]
    assert first.tools == ["bash", "edit_file", "recall", "bash_2"] and "Recall before" in first.system
    assert [(c.server, c.failed) for c in s.of_type("tool_call")] == [("notes", n > 1) for n in range(5)]
    assert outputs(s)[0] == "tax is in rates.py. " and 16_000 < len(outputs(s)[1]) < 16_500


async def test_a_server_that_does_not_start_is_not_the_agents_fault():
    server = ToolServer(name="notes", argv=["sh", "-c", "echo no database >&2; exit 1"])
    async with working([DONE], tool_servers=[server]) as s:
        with pytest.raises(RuntimeError, match=r"notes did not start.*no database"):
            await s.agent.take_turn("Go.")
    assert s.provider.requests == []


def test_options_are_checked_before_a_run():
    assert BuiltinAgent.locate({"command_timeout_seconds": 5}).version
    with pytest.raises(InputError, match=r"timeout: unknown key.*command_timeout_seconds"):
        BuiltinAgent.locate({"timeout": 5})
