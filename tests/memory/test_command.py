"""`engram memory run` as a user runs it."""

import json
import re
import signal
from collections import Counter

import pytest

from engram.files import copy_file, lay_over
from engram.store.run import Run
from engram.studies.memory.arms import OWN_ARMS
from engram.studies.memory.downloads import install_packages, unpack_fastapi
from engram.studies.memory.series import SHIPPED_SERIES, Series
from tests.memory.examples import FIX, arm_of, fair_judge, prompt_of, remember, tiny_series
from tests.outside import KEPT
from tests.provider import Fault, Provider, Reply, bash
from tests.runs import descendants, engram, finish, is_alive, model_options, rows, start, wait_for

pytestmark = pytest.mark.slow
OWN = ["--repo", "shop", "--prompts", "series"]
SERIES = Series(SHIPPED_SERIES)


@pytest.fixture
def fetched(tmp_path, monkeypatch):
    """The environment of a user who has FastAPI in the cache. This process has pip's settings."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(KEPT / "cache"))
    unpack_fastapi(tmp_path / "release")
    install_packages(SERIES.requirements)
    return {"XDG_CACHE_HOME": str(KEPT / "cache")}


def test_with_no_model_each_reference_patch_passes_tests_that_fail_without_it(tmp_path, fetched):
    said = engram(tmp_path, "memory", "run", "--out", "run", env=fetched).stdout
    assert said.startswith("This run calibrates the series and measures no model")
    passes = Counter((row["arm"], float(row["score"]) == 1) for row in rows(tmp_path / "run"))
    assert passes == {("reference", True): 13, ("unpatched", False): 13}
    report = " ".join(engram(tmp_path, "report", "run").stdout.split())
    assert "13 of 13 prompts pass their hidden tests with the reference patch, and 13 fail" in report


def test_a_calibration_says_no_to_tests_that_cannot_fail_or_cannot_pass(tmp_path):
    _, series = tiny_series(tmp_path)
    (series / "bug/test_hidden.py").write_text(
        "def test_price():\n    import shop\n    assert shop.price(5) == 7\n"
    )
    said = engram(tmp_path, "memory", "run", *OWN, status=1).stderr
    assert "bug: its hidden tests pass without the reference patch" in said
    assert "bug: test_hidden.py::test_price fails with the reference patch" in said


def test_four_arms_run_all_thirty_prompts_through_a_kill(tmp_path, fetched):
    """Only `notes` is told the answers. Most of the release's tests and docs are left out, to save time."""
    lay_over(tmp_path / "release/fastapi", tmp_path / "repo/fastapi")
    patched = {f"tests/{path.name}" for path in (tmp_path / "release").glob("tests/test_security_api_key_*")}
    for name in patched | {point.file for prompt in SERIES.prompts for point in prompt.key}:
        if (tmp_path / "release" / name).exists():
            copy_file(tmp_path / "release" / name, tmp_path / "repo", name)
    by_text = {prompt.text: prompt for prompt in SERIES.prompts}

    def script(request):
        if not request.tools:
            return fair_judge(request)
        if request.tool_results:
            return Reply("Done.")
        prompt, arm = by_text[request.last.text], arm_of(request)
        calls = [bash(f"echo {prompt.id} >> trail")]
        if arm == "notes":
            calls += [bash(f"echo {prompt.id} >> /agent-memory/NOTES.md")]
            if reference := SERIES.reference(prompt):
                calls += [bash(f"git apply --unidiff-zero <<'END'\n{reference.read_text()}END")]
        elif arm != "none":
            calls += [remember(prompt.id, "fastapi/routing.py", 1)]
        return Reply(calls=calls)

    run = tmp_path / "run"
    with Provider(script) as provider:
        words = ["--repo", "repo", "--prompts", SHIPPED_SERIES, *model_options(provider), "--out", run]
        process = start(tmp_path, "memory", "run", *words, env=fetched)
        middle = run / "jobs/trajectory/16-scopes-skipped/notes/1.jsonl"
        wait_for(lambda: middle.exists() or process.poll() is not None, seconds=900)
        family = descendants(process)
        process.kill()
        finish(process, -signal.SIGKILL)
        wait_for(lambda: not any(map(is_alive, family)))
        assert json.loads(engram(tmp_path, "status", run, "--json").stdout)["state"] == "stopped"
        finish(start(tmp_path, "resume", run, env=fetched), timeout=1500)

    ids = [prompt.id for prompt in SERIES.prompts]
    asked = Counter(by_text[r.last.text].id for r in provider.requests if r.tools and not r.tool_results)
    assert {asked[id] for id in ids if id != "16-scopes-skipped"} == {4}
    assert Counter(row["outcome"] for row in rows(run)) == {"delivered": 120}
    solved = Counter(row["arm"] for row in rows(run) if row["score"] == "1.0")
    assert solved == {"notes": 13}
    for arm in OWN_ARMS:
        assert (run / "workspaces" / ids[-1] / arm / "1/trail").read_text().split() == ids
    assert (run / "memories/notes/1/NOTES.md").read_text().split() == ids
    listed = engram(
        tmp_path, "memory", "list", "--status=all", "--json", f"--db={run}/memories/on-demand/1/memory.db"
    )
    reviews = [(finding["claim"], finding["status"]) for finding in json.loads(listed.stdout)]
    assert reviews == list(zip(ids, ["accepted"] * 27 + ["pending"] * 3, strict=True))
    status = json.loads(engram(tmp_path, "status", run, "--json").stdout)
    assert (status["state"], status["judged"], status["unscored"]) == ("finished", 120, 0)


def test_a_fault_of_the_infrastructure_is_never_scored_and_a_judges_failure_is_counted(tmp_path):
    tiny_series(tmp_path)
    down = {"agent", "judge"}

    def script(request):
        if not request.tools:
            if "judge" in down and "SECRET-KEY of bug" in request.last.text:
                return Fault.no_credit()
            is_first = "Nothing." in request.messages[0].text
            return Reply("Nine out of ten.") if is_first else fair_judge(request)
        if "agent" in down and (arm_of(request), prompt_of(request)) == ("notes", "where"):
            return Fault.no_credit()
        return Reply("Done.") if request.tool_results else Reply(calls=[bash(FIX)])

    def status():
        return json.loads(engram(tmp_path, "status", "run", "--json").stdout)

    with Provider(script) as provider:
        words = [*OWN, "--arms", "none,notes", *model_options(provider), "--judge", "openai:umpire"]
        engram(tmp_path, "memory", "run", *words, "--out", "run", status=3)
        notes = [(row["outcome"], row["score"]) for row in rows(tmp_path / "run") if row["arm"] == "notes"]
        assert notes[1:] == [("unfinished", "")] * 2
        assert not Run(tmp_path / "run").log_path("judge/where/notes/1").exists()
        down.remove("agent")
        engram(tmp_path, "resume", "run", status=3)
        assert status()["state"] == "stopped"
        down.clear()
        said = engram(tmp_path, "resume", "run").stdout
    assert "Judge: openai:umpire" in said and "The judge gave no scores for 2 of 6" in said
    assert (status()["state"], status()["unscored"]) == ("finished", 2)
    assert "no scores for 2 of 6" in re.sub(r"\s+", " ", engram(tmp_path, "report", "run").stdout)
