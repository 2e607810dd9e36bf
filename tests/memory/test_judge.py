import json

import pytest

import engram
from engram.events import AgentSaid, ToolCall, TurnEnded
from engram.files import scratch_folder
from engram.gateway.server import Gateway
from engram.measures.judged import WEIGHTS, totals
from engram.studies.memory.judge import judge
from engram.studies.memory.transcript import blinded_transcript
from tests.memory.examples import arm_of, fair_judge, remember, scores, study, tiny_series
from tests.provider import Provider, Reply, bash


async def judged(provider, transcript="[agent's reply]\nDone.", conditions=None, **endpoint):
    with scratch_folder() as folder:
        async with (
            Gateway({}) as gateway,
            gateway.route(provider.endpoint(**endpoint), "judge", lambda event: None, folder / "s") as route,
        ):
            return await judge(route, "The key.", transcript, conditions or {})


BAD_ANSWERS = {
    "malformed": Reply('{"continuity": 5, "reuse":'),
    "empty": Reply(""),
    "too high": scores(reuse=11),
    "negative": scores(quality=-1),
    "not a number": scores(quality=float("nan")),
    "a truth value": scores(quality=True),
    "missing": Reply('{"continuity": 5, "reuse": 5}'),
}


@pytest.mark.parametrize("bad", BAD_ANSWERS.values(), ids=BAD_ANSWERS)
async def test_a_bad_answer_is_asked_for_again_and_then_left_unknown(bad):
    with Provider([bad, scores(7), bad]) as provider:
        assert (await judged(provider)).scores == dict.fromkeys(WEIGHTS, 7)
        hopeless = await judged(provider)
    assert (hopeless.scores, len(provider.requests)) == (None, 5)
    assert "3 tries" in hopeless.problem


async def test_code_adds_up_the_total_whatever_the_judge_makes_of_it():
    answer = scores(continuity=8, reuse=4, groundedness=6, quality=10, efficiency=2, overall=9.9, total=9.9)
    with Provider([answer]) as provider:
        judgement = await judged(provider)
    assert totals(judgement.scores) == pytest.approx({"overall": 6.2, "overall_without_reuse": 5 / 0.7})


async def test_a_long_transcript_is_read_whole_in_pieces_that_fit():
    lines = [f"step {number:04} {'x' * 40}" for number in range(600)]
    read = []

    def script(request):
        read.append(request.last.text)
        return (
            Reply(json.dumps({"notes": f"NOTE {len(read)}"})) if "in pieces" in request.system else scores()
        )

    with Provider(script, context_window=3000) as provider:  # which the judge has to find out
        judgement = await judged(provider, "\n".join(lines))
    assert judgement.scores and judgement.pieces > 2
    assert all(line in "".join(read) for line in lines)
    assert f"NOTE {len(read) - 1}" in read[-1]


async def test_scoring_never_hears_of_the_arms_and_a_bad_guess_costs_no_score():
    conditions = {"mine": "It had a graph.", "none": "It had nothing."}
    with Provider([scores(), Reply('{"condition": 2}'), scores(), Reply('{"condition": 3}')]) as provider:
        good, bad = [await judged(provider, conditions=conditions) for _ in range(2)]
    assert (good.guess, bad.guess, bad.scores) == ("none", None, good.scores)
    assert b"It had" not in provider.requests[0].raw
    assert not any(b"mine" in request.raw for request in provider.requests)


def blinded(*events):
    return blinded_transcript(events, paths=["agent-memory"], names=["NOTES.md", "reverie"])


@pytest.mark.parametrize(
    ("said", "read"),
    [
        ("Let me check my notes first. The cache is a dict.", "The cache is a dict."),
        ("According to my memory, the cache is a dict.", "The cache is a dict."),
        ("The cache is a dict (finding 3).", "The cache is a dict."),
        ("The cache is a dict. I saved this to NOTES.md.", "The cache is a dict."),
        ("reverie had this. The cache is a dict.", "The cache is a dict."),
        (
            "The body is held in memory, with `default=[1]`.",
            "The body is held in memory, with `default=[1]`.",
        ),
    ],
)
def test_a_claim_keeps_its_content_and_loses_its_source(said, read):
    assert blinded(TurnEnded(turn=1, reply=said)) == f"[agent's reply]\n{read}"


def test_a_listing_does_not_give_the_memory_away():
    def listing(output):
        return ToolCall(tool="bash", arguments={}, command="ls /", output=output, failed=False, started=0)

    assert blinded(AgentSaid(text="I'll recall what I know."), listing("agent-memory\nbin")) == blinded(
        listing("bin")
    )


async def test_a_judge_that_rewards_any_sign_of_memory_finds_none(tmp_path):
    def script(request):
        if not request.tools:
            signs = any(
                word in request.last.text.lower() for word in ("memory", "notes", "remember", "finding")
            )
            return fair_judge(request) if "likeliest" in request.system else scores(reuse=9 if signs else 5)
        if request.tool_results:
            return Reply(
                "The rate is 2." + ("" if arm_of(request) == "none" else " I saved that to my notes.")
            )
        keep = {"notes": [bash("echo 2 > /agent-memory/NOTES.md")], "on-demand": [remember("It is 2")]}
        return Reply(calls=[bash("cat shop.py"), *keep.get(arm_of(request), [])])

    with Provider(script) as provider:
        arms = ["none", "notes", "on-demand"]
        run = await study(tmp_path / "run", *tiny_series(tmp_path, ["rate"]), provider, arms)
    assert list(engram.analyze(run.path).tables["first_prompt"]["reuse"]) == [5, 5, 5]
