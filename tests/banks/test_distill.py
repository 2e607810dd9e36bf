import json

import pytest

from engram.banks.bank import load_bank
from engram.errors import RunStopped
from engram.events import CaseResult, CheckFailure, ChecksRan, Graded, JobFinished, ToolCall, UserSpoke
from engram.store.objects import Objects
from engram.store.run import Run
from engram.studies.creation import task_entry
from engram.studies.distill import merging, reading
from engram.studies.experience import moments_of
from engram.tasks.task import Task
from tests.banks.examples import (
    ADVICE,
    LEAK,
    SECRET,
    answer,
    draft,
    lesson,
    seat_of,
    suite,
    whole_study,
    write_config,
    write_skill,
)
from tests.local_jobs import LocalJob
from tests.provider import Fault, Provider, Reply


def test_the_distiller_sees_only_what_the_agent_saw():
    events = [
        UserSpoke(kind="opening", text="Build it."),
        ToolCall(tool="bash", arguments={}, command="make", output="boom", failed=True, started=0),
        ChecksRan(stage=1, total=1, failures=[CheckFailure(name="untold", message="untold")]),
        Graded(cases=[CaseResult(name="hidden", capability="x", status="failed")], isolation="separate"),
    ]
    assert list(map(str, moments_of(events))) == [
        "[step 0] user: Build it.",
        "[step 0] bash: make\nFAILED: boom",
    ]


def reading_job(tmp_path, provider, moments):
    (tmp_path / "seen").mkdir()
    texts = [{"step": n, "kind": "agent", "text": f"<{n}> " + "word " * 200} for n in range(moments)]
    (tmp_path / "seen/moments.json").write_text(json.dumps(texts))
    objects = Objects(tmp_path / "objects", durable=False)
    params = {"endpoint": provider.endpoint().model_dump(), "source": "one"}
    return LocalJob(objects, params | {"experience": objects.put_folder(tmp_path / "seen")})


async def test_a_long_trajectory_is_read_whole_in_pieces_that_fit_and_survives_a_stop(tmp_path):
    read = []

    def script(request):
        if len(read) == 2 and not job.restored:
            return Fault.no_credit()
        read.append(request.last.text)
        return answer({"lessons": [lesson()], "unresolved": f"trouble {len(read)}"})

    with Provider(script, context_window=4000) as provider:
        job = reading_job(tmp_path, provider, 60)
        with pytest.raises(RunStopped):
            await job.run(reading.read)
        history = await job.run(reading.read)
    assert [" ".join(read).count(f"<{number}>") for number in range(60)] == [1] * 60
    assert "Unresolved before this piece: trouble 2" in read[2]
    assert len(history.finished.value["lessons"]) == len(read) > 4


async def test_a_model_that_talks_nonsense_is_reported(tmp_path):
    with Provider([Reply("Bananas.")]) as provider:
        history = await reading_job(tmp_path, provider, 2).run(reading.read)
    assert history.finished.value["lessons"] == []
    assert [event.kind for event in history.kept if event.type == "notice"] == ["piece_not_read"]


async def merged(tmp_path, replies, start=None):
    objects = Objects(tmp_path / "objects", durable=False)
    task = task_entry(Task(suite(tmp_path, learning=0) / "unseen1"), objects).model_dump()
    needs = {name: JobFinished(value={"source": name, "room": 1, "lessons": [lesson()]}) for name in "ab"}
    with Provider(list(map(answer, replies))) as provider:
        params = {"endpoint": provider.endpoint().model_dump(), "protected": [task], "waivers": {}}
        job = LocalJob(objects, params | {"bank": start and objects.put_folder(start)}, needs)
        history = await job.run(merging.merge)
    objects.restore(history.finished.folders["bank"], tmp_path / "merged")
    return load_bank(tmp_path / "merged"), [e.text for e in history.kept if e.type == "notice"], provider


async def test_a_skill_that_fails_the_audit_is_rewritten_or_dropped_in_view(tmp_path):
    drafts = [draft("Mended one", LEAK, [1, 2]), draft("stubborn", LEAK), draft("invented", lessons=[9])]
    bank, notices, provider = await merged(tmp_path, [{"skills": drafts}, draft(), draft(body=LEAK)])
    assert [(s.name, s.body.strip(), s.sources) for s in bank.skills] == [("mended-one", ADVICE, ["a", "b"])]
    assert notices == [
        "mended-one was rewritten: the audit found it too close to the reference of unseen1.",
        "stubborn was dropped: the audit found it too close to the reference of unseen1.",
        "invented was dropped: it cites no lesson.",
    ]
    assert list(map(seat_of, provider.requests)) == ["merge", "rewrite", "rewrite", "rewrite"]
    assert not [request for request in provider.requests if b"unseen1" in request.raw]


async def test_merging_revises_and_replaces_skills_and_keeps_the_rest(tmp_path):
    start = write_skill(write_skill(write_skill(tmp_path / "start", "sub/revised"), "gone"), "kept")
    (start / "sub/revised/run.sh").touch()
    bank, _, _ = await merged(
        tmp_path, [{"skills": [draft("revised", "New.", [2], replaces=["gone"])]}], start
    )
    assert {s.folder: (s.body.strip(), s.sources) for s in bank.skills} == {
        "kept": (ADVICE, []),
        "sub/revised": ("New.", ["b"]),
    }
    assert "sub/revised/run.sh" in bank.files


def test_distill_writes_a_bank_that_carries_its_sources_and_cost(tmp_path, command):
    suite(tmp_path, learning=1)
    with Provider(whole_study) as provider:
        config = write_config(tmp_path, provider)
        command("run", *config, "--tasks", "tasks/learn1", "--out", "learned")
        said = command("distill", "learned", "--out", "bank", "--against", "tasks/unseen1")
        billed = (provider.billed.context_tokens + provider.billed.output_tokens) / 1e6
        assert "already holds something" in command("distill", "learned", "--out", "bank", status=2)
    assert "The distilled bank is" in said and "Audit: pass" in said
    assert [skill.sources for skill in load_bank(tmp_path / "bank").skills] == [["learned/learn1/baseline/1"]]
    asked = b"".join(request.raw for request in provider.requests if seat_of(request) in ("read", "merge"))
    hidden = [case.name.rpartition("::")[2] for case in Task(tmp_path / "tasks/learn1").hidden_cases]
    assert b"echo step 1" in asked and not [word for word in (*hidden, SECRET[:18]) if word.encode() in asked]
    assert json.loads(command("status", "bank.run", "--json"))["state"] == "finished"
    assert "made a bank, and tested none" in command("report", "bank.run", status=2)
    assert "it makes a bank" in command("ledger", ".")

    command("run", "--tasks", "tasks/unseen1", "--bank", "bank", "--repeats", 1, "--out", "tested")
    assert Run(tmp_path / "tested").manifest.banks["bank"].making_cost_usd == pytest.approx(billed)
    assert not (tmp_path / "tested/banks/bank/.engram-bank.json").exists()
    assert "is a transfer run" in command("distill", "learned", "tested", "--out", "other", status=2)
    assert not (tmp_path / "other.run").exists()


def test_an_evaluation_that_learns_nothing_says_so(tmp_path, command):
    suite(tmp_path, learning=1)
    with Provider([Reply("Bananas.")]) as provider:
        said = command("evaluate", *write_config(tmp_path, provider), "--placebo", "--out", "run", status=1)
    assert "The distilled bank is empty" in said and "drew nothing from a piece of learn1" in said
    assert "bank is empty, so the run ended" in command("report", "run")
