import math
import shutil

import pytest

import engram
from analysis.simulated_run import ARMS, write_results
from analysis.transfer_study import walk_through
from engram import events as ev
from engram.analysis.digest import context_fill
from tests.analysis.examples import as_json, effect, rewrite, said, small_run


def every_format(report):
    return [report.to_text(), report.to_markdown(), report.to_latex(), report.to_html(), as_json(report)]


def test_a_run_and_its_own_table_give_the_same_effects(tmp_path):
    run = small_run(tmp_path / "run", arms=ARMS, repeats=2, learning_tasks=2)
    assert engram.analyze(run.path).effects == engram.analyze(run.results_path).effects


def test_a_bank_can_be_held_against_the_placebo(tmp_path):
    run = small_run(tmp_path / "run", arms={"baseline": 1, "bank": 0.5, "placebo": 0.25}, spread=0, steps=16)
    found = effect(engram.analyze(run.path, versus="placebo"), "output_tokens")
    assert (found.versus, found.estimate, found.verdict) == ("placebo", pytest.approx(2), "worse")


def test_the_explanations(tmp_path):
    run = small_run(tmp_path / "run", spread=0, learning_tasks=4, evolve="grow", batch_size=2)
    report = engram.analyze(run.path)
    tables, rows = report.tables, report.trajectories
    assert list(tables["context_growth"]["steps"]) == [12, 6]
    assert tables["skills"]["opened"].sum() == 8
    assert "never opened: " in report.to_text()
    failing = (rows["cases_total"] - rows["cases_passed"]).groupby(rows["arm"]).mean()
    assert tables["last_mile"].set_index("arm")["mean_failing_cases"].to_dict() == failing.to_dict()
    assert tables["capabilities"]["bank"].mean() == pytest.approx(effect(report, "score").arm_mean)
    assert list(tables["learning_curve"]["trajectories"]) == [2, 2]
    making, cost = report.study.learning["cost_usd"].sum() + 0.4, effect(report, "cost_usd")
    payback = tables["payback"].iloc[0]
    assert payback["making_cost_usd"] == pytest.approx(making)
    assert payback["tasks_to_repay"] == math.ceil(making / (cost.versus_mean - cost.arm_mean))


def test_a_bank_that_saves_nothing_never_repays(tmp_path):
    run = small_run(tmp_path / "run", arms={"baseline": 1, "bank": 2}, learning_tasks=1)
    assert "never repays" in " ".join(as_json(engram.analyze(run.path))["notes"]["payback"])


def test_text_fills_the_context_once_for_each_later_step():
    step = ev.ModelCall(role="agent", model="m", started=0)
    error = ev.ToolCall(tool="bash", arguments={}, command="ls", output="x" * 7, failed=True, started=0)
    events = [ev.UserSpoke(kind="opening", text="abc"), step, error, step, ev.Compacted(summary="s"), step]
    assert +context_fill(events) == {"user messages": 6, "tool calls": 2, "error output": 7, "agent text": 1}


def test_an_unfinished_run_reports_what_it_has(tmp_path):
    run = small_run(tmp_path / "run")
    rewrite(run, "trajectory/task-01/bank/1", lambda events: events[:5])
    report = engram.analyze(run.path)
    assert effect(report, "coding_seconds").pairs == 3
    assert "Unfinished: 1 of 8" in said(report)


@pytest.mark.parametrize(
    ("options", "removed", "words"),
    [
        ({}, "", "Unfinished: 8 of 8"),
        ({}, "grade/*/bank", "no task has a value in both"),
        ({"arms": {"baseline": 1}}, None, "There is one arm"),
        ({"tasks": 0, "learning_tasks": 3, "evolve": "grow"}, None, "no effect to estimate"),
    ],
)
def test_a_run_with_nothing_to_compare_says_so_in_every_format(tmp_path, options, removed, words):
    run = small_run(tmp_path / "run", **options)
    for folder in [] if removed is None else list(run.path.glob(f"jobs/{removed}")):
        shutil.rmtree(folder)
    write_results(run)
    for shown in every_format(engram.analyze(run.path)):
        assert words in str(shown)
    assert engram.ledger(tmp_path)["status"].item() == "reconciled"


def test_a_calibration_is_never_a_result(tmp_path):
    run = small_run(tmp_path / "run", agent="reference")
    for source in (run.path, run.results_path):
        report = engram.analyze(source)
        assert (as_json(report)["contrasts"], as_json(report)["trajectories"]) == ([], [])
        for shown in map(str, every_format(report)):
            assert "calibration, not a result" in shown
            assert "Verdict" not in shown
    row = engram.ledger(tmp_path).iloc[0]
    assert (row["contrasts"], row["result"]) == ([], "none: a calibration measures no model")
    with pytest.raises(engram.InputError, match="is a calibration"):
        engram.analyze(small_run(tmp_path / "real", seed=1).path, run.path)


def test_several_runs_pool_equal_arms_alone(tmp_path):
    first, second = small_run(tmp_path / "first"), small_run(tmp_path / "second", seed=1)
    pooled = engram.analyze(first.path, second.path)
    assert (effect(pooled, "score").pairs, effect(pooled, "score").repeats) == (4, 2)
    assert "comparison across runs" in said(pooled)
    other = small_run(tmp_path / "other", seed=2, roles={"agent": {"model": "openai:other"}})
    assert engram.load(first.path, other.path).arms == ["baseline", "bank", "baseline@other", "bank@other"]
    with pytest.raises(engram.InputError, match="copies of one run"):
        engram.load(first.path, shutil.copytree(first.path, tmp_path / "copy"))


def test_the_worked_example_runs(tmp_path, capsys):
    walk_through(small_run(tmp_path / "run", arms=ARMS).path)
    printed = capsys.readouterr().out
    assert "Against the placebo" in printed
    assert "Warning: Simulated data" in printed
