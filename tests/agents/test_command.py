"""The command agent's contract, and what becomes of programs that break it."""

import json
import time

import pytest

from engram.agents.command import CommandAgent
from engram.agents.traffic import ToolTraffic
from engram.cli.choices import read_choices
from engram.errors import InputError
from engram.sandbox.layout import base_python
from tests.banks.examples import play_with, write_skill
from tests.local_jobs import play
from tests.provider import Fault, Provider, Reply, Tokens, bash
from tests.runs import CHECKOUT, SOLVE, small_task

CHAT_AGENT = """
import json, os, subprocess, sys, urllib.request
messages = [{"role": "user", "content": sys.stdin.read()}]
while True:
    body = {"model": os.environ["ENGRAM_MODEL"], "messages": messages, "tools": [{"name": "bash"}]}
    url = os.environ["OPENAI_BASE_URL"] + "/chat/completions"
    answer = urllib.request.urlopen(url, json.dumps(body).encode())
    messages.append(json.load(answer)["choices"][0]["message"])
    if not (calls := messages[-1].get("tool_calls")):
        sys.exit(print(messages[-1]["content"]))
    for call in calls:
        status, output = subprocess.getstatusoutput(json.loads(call["function"]["arguments"])["command"])
        result = f"Exit code {status}: {output}"
        messages.append({"role": "tool", "tool_call_id": call["id"], "content": result})
"""


def shell(script, **options):
    return {"agent": "command", "agent_options": {"command": ["sh", "-c", script], **options}}


def chat_agent(provider, **options):
    options["command"] = [str(base_python()), "-c", CHAT_AGENT]
    return {"agent": "command", "agent_options": options, "roles": {"agent": provider.endpoint()}}


def replies(played):
    return [turn.reply for turn in played.of_type("turn_ended")]


async def test_the_message_comes_in_the_reply_goes_out_and_the_home_lasts(tmp_path):
    script = f"""{SOLVE}
        cat >> ~/heard; echo progress >&2
        printf '\\033[1m\\377\\0'
        echo "$ENGRAM_TURN $MOOD $ENGRAM_SKILLS $(ls ~/.agents/skills/*/)"; cat ~/heard"""
    bank = write_skill(tmp_path / "bank")
    played = await play_with(small_task(tmp_path), bank, **shell(script, env={"MOOD": "calm"}))
    first, second = (said.text for said in played.of_type("user_spoke"))
    assert replies(played) == [
        f"\ufffd1 calm /skills SKILL.md\n{first}",
        f"\ufffd2 calm /skills SKILL.md\n{first}{second}",
    ]
    assert (played.row.score, played.row.context_tokens, played.row.skills_opened) == (1, None, None)


async def test_tool_calls_are_read_from_the_traffic(tmp_path):
    reading = bash("cat /skills/quokka-habits/SKILL.md")
    steps = [Reply("Reading.", [reading, bash("exit 2")]), Reply(calls=[bash(SOLVE)]), Reply("Done.")]
    with Provider(steps) as provider:
        bank = write_skill(tmp_path / "bank")
        played = await play_with(small_task(tmp_path), bank, **chat_agent(provider, list_skills=True))
    calls = [(call.command, call.failed) for call in played.of_type("tool_call")]
    assert calls == [(reading.arguments["command"], False), ("exit 2", True), (SOLVE, False)]
    assert (played.row.score, played.row.skills_opened, played.of_type("notice")) == (1, 1, [])
    assert Tokens.counted(played.events) == provider.billed


async def test_with_no_tool_call_in_sight_thrash_is_unknown_and_unlisted_skills_are_reported(tmp_path):
    with Provider([Reply("Done.")]) as provider:
        task = small_task(tmp_path, more="rounds = 1")
        played = await play_with(task, write_skill(tmp_path / "bank"), **chat_agent(provider))
    assert (played.row.model_calls, played.row.failed_commands, played.row.skills_opened) == (1, None, None)
    assert {notice.kind for notice in played.of_type("notice")} == {"tools_unseen", "skills_not_listed"}


@pytest.mark.parametrize("api", ["responses", "messages"])
def test_each_result_is_read_once_even_where_ids_repeat(api):
    def step(command, output):
        if api == "responses":
            arguments = json.dumps({"command": ["sh", "-c", command]})
            call = {"type": "function_call", "call_id": "0", "name": "shell", "arguments": arguments}
            return [call, {"type": "function_call_output", "call_id": "0", "output": output}]
        call = {"type": "tool_use", "id": "0", "name": "bash", "input": {"command": f"sh -c {command}"}}
        result = {"type": "tool_result", "tool_use_id": "0", "content": [{"type": "text", "text": output}]}
        return [{"role": "assistant", "content": [call]}, {"role": "user", "content": [result]}]

    events, history = [], step("old", "from an earlier turn")
    traffic = ToolTraffic(events.append)
    for items in (step("ls", '{"returncode": 0}'), step("false", '{"returncode": 1}')):
        traffic.answered(api, 200, json.dumps(items[0]).encode())
        history += items
        for _ in range(2):
            traffic.asked(api, json.dumps({"input" if api == "responses" else "messages": history}).encode())
    traffic.asked(api, b'{"messages": [7], "input": 3}')
    assert [(call.command, call.failed) for call in events] == [("sh -c ls", False), ("sh -c false", True)]


@pytest.mark.parametrize(
    ("script", "said"),
    [
        ("echo half a reply; echo no luck >&2; exit 7", "exited with status 7. Its last output: no luck"),
        ("kill -SEGV $$", "Segmentation fault"),
        ("sleep 600", "no sign of work for 2 s"),
        ("cat /dev/zero", "printed over 64 MB"),
    ],
)
async def test_a_program_that_fails_is_graded_as_it_stands(tmp_path, script, said):
    played = await play(small_task(tmp_path), **shell(f"{SOLVE}\n{script}", idle_seconds=2))
    assert (played.row.outcome, played.row.score) == ("agent_error", 1)
    assert said in played.of_type("trajectory_ended")[0].detail and said in played.of_type("notice")[0].text


@pytest.mark.slow
async def test_a_hang_after_the_reply_costs_no_coding_time_and_no_budget(tmp_path):
    task, started = small_task(tmp_path, more="rounds = 1"), time.monotonic()
    played = await play(
        task, **shell(f"{SOLVE}\necho Done.; sleep 600", linger_seconds=3), max_minutes=2 / 60
    )
    assert (played.row.outcome, replies(played)) == ("delivered", ["Done."])
    assert played.row.coding_seconds < 2 < 3 <= played.row.waiting_seconds < time.monotonic() - started
    assert "agent_hung" in [notice.kind for notice in played.of_type("notice")]


async def test_a_child_that_keeps_the_pipe_open_holds_nothing_up(tmp_path):
    played = await play(small_task(tmp_path), **shell(f"{SOLVE}\nsleep 600 & echo Done."))
    assert replies(played) == ["Done.", "Done."]
    assert "agent_hung" not in [notice.kind for notice in played.of_type("notice")]


async def test_a_program_that_writes_past_its_time_is_ended_before_the_freeze(tmp_path):
    script = f"{SOLVE}\n(trap '' TERM; sleep 4; echo > main.py) & wait"
    played = await play(small_task(tmp_path), **shell(script), max_minutes=1 / 60)
    assert (played.row.outcome, played.row.budget, played.row.score) == ("budget", "minutes", 1)


@pytest.mark.slow
async def test_a_wait_for_the_provider_is_not_a_hang_and_an_overflow_is_its_own_outcome(tmp_path):
    with Provider([Fault.rate_limit(4), Fault.overflow()]) as provider:
        played = await play(small_task(tmp_path), **chat_agent(provider, idle_seconds=3))
    assert played.row.outcome == "context_overflow"


async def test_paths_start_from_the_config_file_and_only_they_are_mounted(tmp_path):
    folder = tmp_path / "my agent"
    (folder / "data").mkdir(parents=True)
    (folder / "data/word").write_text("mounted")
    (folder / "secret").write_text("not mounted")
    (folder / "turn.sh").write_text(
        f'{SOLVE}\ncd "$(dirname "$0")"; cat data/word secret; touch data/x || echo " read-only"'
    )
    config = folder / "engram.toml"
    config.write_text('agent = "command"\n[agent_options]\ncommand = "sh turn.sh"\nmounts = ["data"]')
    options = read_choices(config, {}).settings.agent_options
    played = await play(small_task(tmp_path), agent="command", agent_options=options)
    assert replies(played)[0] == "mounted read-only"
    before = CommandAgent.locate(options).version
    (folder / "turn.sh").write_text("echo changed")
    assert CommandAgent.locate(options).version != before


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({}, "has no command"),
        ({"command": "no-such-agent"}, "no-such-agent is not installed"),
        ({"command": [__file__]}, "not executable"),
        ({"command": "sh 'open"}, "No closing quotation"),
        ({"command": "sh", "mount": []}, "mount: unknown key"),
        ({"command": "sh", "mounts": ["/no/such/folder"]}, "is not there"),
        ({"command": "sh", "mounts": [str(CHECKOUT)]}, "the tasks' answers"),
        ({"command": "sh", "mounts": ["/"]}, "cannot be mounted"),
    ],
)
def test_bad_options_are_named(options, said):
    with pytest.raises(InputError, match=said):
        CommandAgent.locate(options)
