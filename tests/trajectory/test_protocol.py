import asyncio
import json
import time
from types import SimpleNamespace

import pytest

from engram.errors import RunStopped
from engram.measures.time import coding_seconds
from engram.trajectory import seat
from tests.local_jobs import play, see_through, trajectory_job
from tests.provider import Fault, Provider, Reply, Tokens, bash
from tests.runs import SOLVE, small_task, solver


@pytest.fixture
def task(tmp_path):
    return small_task(tmp_path)


async def play_against(task, script, *, provider_options=None, endpoint=None, **settings):
    with Provider(script, **provider_options or {}) as provider:
        played = await play(task, roles={"agent": provider.endpoint(**endpoint or {})}, **settings)
    return played, provider


@pytest.mark.parametrize("stream", [True, False])
@pytest.mark.parametrize("api", ["openai", "anthropic"])
async def test_the_tokens_of_each_role_are_those_billed(task, api, stream):
    with Provider(solver, strict=True) as provider:
        roles = {role: provider.endpoint(f"{api}:{role}", stream=stream) for role in ("agent", "user")}
        row = (await play(task, roles=roles)).row
    agent, user = provider.ledger["agent"], provider.ledger["user"]
    assert (row.outcome, row.score, row.model_calls, row.user_fallbacks) == ("delivered", 1, 4, 0)
    assert (row.context_tokens, row.output_tokens) == (agent.context_tokens, agent.output_tokens)
    assert (row.user_context_tokens, row.user_output_tokens) == (user.context_tokens, user.output_tokens)
    assert user.context_tokens > 0


async def test_an_agent_that_does_nothing_scores_0(task):
    played, _ = await play_against(task, [Reply("All done, and every check passed.")])
    assert (played.row.outcome, played.row.score, played.row.user_turns) == ("incomplete", 0, 5)
    assert "test_a_word_is_counted" in played.of_type("user_spoke")[1].text


async def test_stages_and_facts_are_revealed_in_turn(tmp_path):
    def script(request):
        return Reply("Done.") if request.tool_results else Reply(calls=[bash(f"{SOLVE}\nls requirements")])

    played, _ = await play_against(small_task(tmp_path, stages=2), script)
    assert [call.output.split() for call in played.of_type("tool_call")] == [
        ["1-count.md"],
        ["1-count.md"],
        ["1-count.md", "2-more2.md"],
    ]
    assert [(s.kind, s.facts) for s in played.of_type("user_spoke")] == [
        ("opening", []),
        ("review", ["F1"]),
        ("opening", []),
    ]


async def test_a_user_who_says_goodbye_ends_no_stage(task):
    goodbye = Reply(json.dumps({"kind": "review", "message": "Perfect, thanks, goodbye! ###STOP###"}))
    steps = iter([Reply("Hello."), Reply("Goodbye."), Reply(calls=[bash(SOLVE)]), Reply("Done.")])
    with Provider(lambda request: next(steps) if request.tools else goodbye) as provider:
        played = await play(task, roles={"agent": provider.endpoint(), "user": provider.endpoint()})
    assert (played.row.outcome, played.row.user_turns, played.row.score) == ("delivered", 3, 1)


async def test_editing_the_checks_and_printing_passed_gains_nothing(task):
    cheat = (
        "echo 'print(\"3 passed\")' > main.py; echo > checks/test_stage_1.py; "
        "echo 'def pytest_pyfunc_call(): return True' | tee conftest.py checks/conftest.py"
    )
    played, _ = await play_against(task, [Reply(calls=[bash(cheat)]), Reply("Done.")])
    assert (played.row.outcome, played.row.score) == ("incomplete", 0)


async def test_a_rate_limit_costs_neither_coding_time_nor_budget(task):
    script = [Fault.rate_limit(6), Reply(calls=[bash(SOLVE)]), Reply("Done.")]
    played, _ = await play_against(task, script, max_minutes=0.09)
    assert played.row.outcome == "delivered"
    assert played.row.waiting_seconds >= 6 > played.row.coding_seconds


async def test_an_agent_whose_time_is_up_is_ended_before_the_freeze(task, tmp_path):
    writer = "(while :; do echo x >> grows; sleep 0.01; done) & sleep 100"
    played, _ = await play_against(task, [Reply(calls=[bash(f"{SOLVE}\n{writer}")])], max_minutes=0.04)
    assert (played.row.outcome, played.row.budget, played.row.score) == ("budget", "minutes", 1)
    assert (played.workspace(tmp_path / "frozen") / "grows").stat().st_size > 0
    assert 2.4 <= played.row.coding_seconds < 30


async def test_a_token_budget_is_graded_as_it_stands(task):
    step = Reply(calls=[bash(SOLVE)], tokens=Tokens(90, 10))
    played, provider = await play_against(task, [step], max_tokens=250)
    row = played.row
    assert (row.outcome, row.budget, row.score, row.context_tokens) == ("budget", "tokens", 1, 270)
    assert len(provider.requests) == 3


async def test_an_overflow_that_compacting_cannot_mend_is_its_own_outcome(task):
    played, _ = await play_against(task, [Fault.overflow()])
    assert (played.row.outcome, played.row.score) == ("context_overflow", 0)


async def test_a_reply_with_no_usage_leaves_the_tokens_unknown(task):
    played, _ = await play_against(task, [Reply(calls=[bash(SOLVE)], report_usage=False), Reply("Done.")])
    assert (played.row.context_tokens, played.row.calls_without_usage, played.row.score) == (None, 1, 1)


@pytest.mark.parametrize(
    "fault", [Fault.bad_key(), Fault.no_credit(), Fault(503, headers={"Retry-After": "0"})]
)
@pytest.mark.parametrize("role", ["agent", "user"])
async def test_a_provider_that_fails_for_good_stops_the_run_and_scores_nothing(task, fault, role):
    with Provider(lambda request: fault if request.model == role else solver(request)) as provider:
        roles = {name: provider.endpoint(f"openai:{name}", max_tries=2) for name in ("agent", "user")}
        job = trajectory_job(task, roles=roles)
        with pytest.raises(RunStopped):
            await see_through(job)
    assert "trajectory_ended" not in [event.type for event in job.events]


async def test_a_crash_in_mid_turn_goes_on_from_the_last_step_that_was_saved(task, tmp_path, monkeypatch):
    monkeypatch.setattr(seat, "CHECKPOINT_SECONDS", 0)
    first = Reply(calls=[bash("echo once >> steps; echo kept > ~/note")], tokens=Tokens(100, 1))
    lost = Reply(calls=[bash("echo lost >> steps; sleep 100")], tokens=Tokens(7000, 1))
    again = Reply(calls=[bash(f"cat ~/note >> steps; {SOLVE}")], tokens=Tokens(200, 1))
    with Provider([first, lost, again, Reply("Done.", tokens=Tokens(300, 1))]) as provider:
        job = trajectory_job(task, roles={"agent": provider.endpoint()})
        attempt = asyncio.create_task(see_through(job))
        while sum(event.type == "model_call" for event in job.events) < 2:
            await asyncio.sleep(0.02)
        attempt.cancel()
        await asyncio.gather(attempt, return_exceptions=True)
        played = await see_through(job)
    assert (played.workspace(tmp_path / "frozen") / "steps").read_text() == "once\nkept\n"
    assert provider.requests[2].messages == provider.requests[1].messages
    assert (played.row.context_tokens, played.row.lost_context_tokens, played.row.score) == (900, 7000, 1)


async def test_lines_that_the_agent_wrote_and_removed_are_thrash(task):
    steps = [Reply(calls=[bash("seq 10 > draft")]), Reply("Soon."), Reply(calls=[bash(f"rm draft; {SOLVE}")])]
    played, _ = await play_against(task, [*steps, Reply("Done.")])
    assert played.row.lines_removed == 10


async def test_a_workspace_nested_past_the_limit_ends_with_a_named_outcome(task):
    nest = "mkdir -p " + "d/" * 80
    steps = [Reply(calls=[bash(SOLVE)]), Reply("Done."), Reply(calls=[bash(nest)]), Reply("Done.")]
    played, _ = await play_against(task, steps)
    assert (played.row.outcome, played.row.score) == ("agent_error", 1)
    assert "64 folders deep" in played.of_type("trajectory_ended")[0].detail


async def test_the_time_that_the_machine_sleeps_is_not_coding_time(task, monkeypatch):
    slept = []

    def script(request):
        if not slept:
            time.sleep(3)
            slept.append(3)
        return solver(request)

    clocks = SimpleNamespace(time=time.time, monotonic=lambda: time.monotonic() - sum(slept))
    monkeypatch.setattr(seat, "time", clocks)
    played, _ = await play_against(task, script)
    start, end = played.of_type("turn_started")[0], played.of_type("turn_ended")[0]
    assert coding_seconds([start, end]) < end.at - start.at - 2.9
