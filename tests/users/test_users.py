import json
from dataclasses import replace

import pytest

from engram.errors import InputError, RunStopped
from engram.events import CheckFailure
from engram.users.filters import filter_words
from engram.users.personas import load_persona
from engram.users.protocol import KnownFact, KnownStage, Remark, UserView
from engram.users.scripted import ScriptedUser
from engram.users.simulated import LONGEST_PROMPT, SimulatedUser
from tests.gateway.routes import serve
from tests.provider import Fault, Reply, Tokens

CENT = KnownFact("F1", "Who gets the leftover cent of a split?", "The member who joined earliest.", False)
EXPIRY = KnownFact("F2", "When does an invitation expire?", "After 14 days, at midnight UTC.", False)
FAILURE = CheckFailure(name="test_split", message="assert {{ 33 }} == <34>")
STAGE = KnownStage(
    "Splitting", "R1.1 `split` shares a bill among members. Invitations expire.", "stages/1.md"
)
FRESH = UserView("Shared expenses", [STAGE], [CENT, EXPIRY], [], [], "pytest checks", False)


def after(message, **changes):
    return replace(FRESH, conversation=[Remark(speaker="agent", text=message)], **changes)


def says(message, kind="review", facts=()):
    return Reply(json.dumps({"kind": kind, "facts": list(facts), "message": message}))


async def simulate(script, view, provider="openai"):
    async with serve(script, provider, role="user") as s:
        user = SimulatedUser(s.route, load_persona("founder"))
        spoke = await (user.respond(view) if view.conversation else user.open_stage(view))
    assert Tokens.counted(s.events, "user") == s.provider.billed
    return spoke, s.provider.requests


async def test_an_opening_names_the_path_and_tells_facts_only_in_a_last_round():
    spoke = await ScriptedUser().open_stage(FRESH)
    assert (spoke.kind, spoke.facts) == ("opening", [])
    assert "stages/1.md" in spoke.text and "pytest checks" in spoke.text and CENT.answer not in spoke.text
    spoke = await ScriptedUser().open_stage(replace(FRESH, last_round=True))
    assert spoke.facts == ["F1", "F2"] and EXPIRY.answer in spoke.text


@pytest.mark.parametrize(
    ("message", "last_round", "kind", "facts"),
    [
        ("Who should get leftover cents?", False, "answer", ["F1"]),
        ("Who should get leftover cents?", True, "answer", ["F1", "F2"]),
        ("I split the leftover cent. Anything else?", False, "review", ["F1", "F2"]),
        ("", False, "review", ["F1", "F2"]),
    ],
)
async def test_the_script_answers_what_is_asked_and_otherwise_reviews(message, last_round, kind, facts):
    spoke = await ScriptedUser().respond(after(message, last_round=last_round))
    assert (spoke.kind, spoke.facts, spoke.fallback) == (kind, facts, None)
    assert [fact.id for fact in FRESH.facts if fact.answer in spoke.text] == facts


async def test_a_review_gives_failures_verbatim_and_bounded_and_repeats_no_fact():
    failures = [FAILURE, *[CheckFailure(name="test_long", message="x" * 50_000)] * 99]
    spoke = await ScriptedUser().respond(
        after("Done.", failures=failures, facts=[replace(CENT, told=True), EXPIRY])
    )
    assert spoke.facts == ["F2"] and FAILURE.message in spoke.text
    assert "92 more" in spoke.text and len(spoke.text) < 15_000


@pytest.mark.parametrize("provider", ["openai", "anthropic"])
async def test_the_model_opens_in_its_own_voice_and_is_shown_no_fact(provider):
    spoke, (request,) = await simulate([says("Hi! My customers keep arguing over bills.")], FRESH, provider)
    assert spoke.text.startswith("Hi! My customers keep arguing over bills.") and "stages/1.md" in spoke.text
    assert (spoke.facts, spoke.fallback) == ([], None)
    assert "founder" in request.system and STAGE.text in request.last.text
    assert CENT.answer.encode() not in request.raw


async def test_the_model_names_facts_and_code_adds_their_words():
    spoke, (request,) = await simulate([says("Good question.", "Answer", ["f1", "F9"])], after("Odd cents?"))
    assert (spoke.kind, spoke.facts, spoke.fallback) == ("answer", ["F1"], "ignored: unknown facts")
    assert CENT.answer in spoke.text and EXPIRY.answer not in spoke.text
    assert "Odd cents?" in request.last.text and EXPIRY.answer in request.last.text


async def test_an_early_goodbye_ends_nothing():
    spoke, _ = await simulate(
        [says("That's all, goodbye! ###STOP###", "answer")], after("Done.", failures=[FAILURE])
    )
    assert (spoke.kind, spoke.facts) == ("review", ["F1", "F2"])
    assert FAILURE.message in spoke.text and "goodbye" not in spoke.text and "STOP" not in spoke.text
    assert "goodbye" in spoke.fallback and "scripted" in spoke.fallback


@pytest.mark.parametrize(
    ("slip", "kind"),
    [
        ("<think>I hold a secret.</think>", "reasoning"),
        ("Thought: keep it vague. Very vague.", "reasoning"),
        ("The developer asked about cents, so I should reply briefly.", "reasoning"),
        ("You pay for this program, and your customers will use it.", "instructions"),
        ("My persona is a founder.", "instructions"),
        ("```python\nshare = total // n\n```", "code"),
        ("Try share = total // n here.", "code"),
        ("Just use `divmod` for it.", "code"),
        ("In the next stage we add currencies.", "future stages"),
        ("Stage 2 is about currencies.", "future stages"),
        ("We'll want currencies later.", "future stages"),
        ("By the way, invites last 14 days.", "unasked facts"),
        ("Invitations run out at midnight.", "unasked facts"),
    ],
)
async def test_what_a_user_may_not_say_never_reaches_the_agent(slip, kind):
    view = after("Odd cents?")
    clean, _ = await simulate([says("Good question.", "answer", ["F1"])], view)
    spoke, _ = await simulate([says(f"{slip}\nGood question.", "answer", ["F1"])], view)
    assert (spoke.text, spoke.fallback) == (clean.text, f"filtered: {kind}")


@pytest.mark.parametrize(
    "words",
    [
        "Thanks, that's a good start. Two checks still fail (see below), so please look at `split`.",
        "I leave that to you; pick whatever is simplest.",
        "My members share bills every week, and they send invitations to friends.",
        "Import matters to us: for now, keep it simple.",
    ],
)
def test_ordinary_words_pass(words):
    filtered = filter_words(words, FRESH, "Some instructions.", [], opening=False)
    assert (filtered.text, filtered.removed) == (words, [])


@pytest.mark.parametrize(
    ("answer", "why"),
    [
        (Reply("Once upon a time"), "no JSON object"),
        (Fault.overflow(), "overflowed"),
        (says("the bill " * 40), "nonsense"),
        (says("%%% ### 111"), "nonsense"),
        (says(""), "no words"),
    ],
)
@pytest.mark.parametrize("view", [FRESH, after("Done.", failures=[FAILURE])])
async def test_nonsense_falls_back_on_the_scripted_words(answer, why, view):
    spoke, _ = await simulate([answer], view)
    scripted = await (ScriptedUser().respond(view) if view.conversation else ScriptedUser().open_stage(view))
    assert (spoke.text, spoke.facts) == (scripted.text, scripted.facts) and why in spoke.fallback


async def test_the_prompt_is_bounded_and_keeps_the_facts_and_the_question():
    long = "word " * 40_000
    remarks = [Remark(speaker="agent", text=long) for _ in range(50)]
    view = replace(
        FRESH,
        stages=[replace(STAGE, text=long)] * 20,
        conversation=[*remarks, Remark(speaker="agent", text=f"{long} Odd cents?")],
        failures=[CheckFailure(name="test", message=long)] * 50,
    )
    _, (request,) = await simulate([says("Fine.")], view)
    assert len(request.last.text) <= LONGEST_PROMPT
    assert "Odd cents?" in request.last.text and CENT.answer in request.last.text


async def test_a_stopped_run_is_not_hidden_by_the_script():
    with pytest.raises(RunStopped, match="credit"):
        await simulate([Fault.no_credit()], FRESH)


def test_the_shipped_personas_differ():
    names = ["founder", "operations-lead", "domain-expert", "staff-engineer", "Hurried-Manager"]
    assert len({load_persona(name).voice for name in names}) == 5


def test_a_persona_of_ones_own(tmp_path):
    path = tmp_path / "nurse.toml"
    path.write_bytes(b'\xef\xbb\xbfrole = "a nurse"\r\nbackground = "Nights."\r\nvoice = "Kind."\r\n')
    assert load_persona("nurse.toml", tmp_path).role == "a nurse"
    path.write_text('role = "a nurse"\ntone = "Kind."')
    with pytest.raises(InputError, match=r"nurse\.toml.*voice: is missing.*tone: unknown key"):
        load_persona("nurse.toml", tmp_path)
    with pytest.raises(InputError, match="cannot be read"):
        load_persona("absent.toml", tmp_path)
    with pytest.raises(InputError, match="staff-engineer"):
        load_persona("nurse")
