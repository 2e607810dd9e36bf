import pytest

import engram
from analysis.simulated_run import write_job
from engram import events as ev
from engram.measures.judged import WEIGHTS, Judgement, judge_key
from engram.store.keys import scheduled_slots
from engram.store.manifest import Contrast
from tests.analysis.examples import as_json, effect, outside_data, reseal, said, small_run, table_report


def memory_run(path, judgement, repeats):
    roles = {"agent": {"model": "openai:worker"}, "judge": {"model": "openai:umpire"}}
    run = small_run(path, arms={"none": 1, "notes": 1}, repeats=repeats, roles=roles)
    sessions = {"task-01": 1, "task-02": 1, "task-03": 2, "task-04": 2}
    primary = Contrast(arm="notes", versus="none", metric="overall")
    reseal(run, study="memory", banks={}, primary=primary, study_settings={"sessions": sessions})
    for slot in scheduled_slots(run.manifest):
        write_job(run, judge_key(slot), [ev.JobFinished(value=judgement(slot).model_dump())])
    return run


def test_the_first_run_of_ec_bench():
    report = engram.analyze(outside_data("ec-bench-run1.csv"), versus="none")
    contrasts = {row["metric"]: row for row in as_json(report)["contrasts"]}
    overall, without = contrasts["overall"], contrasts["overall_without_reuse"]
    assert [overall["arm_mean"], overall["versus_mean"]] == pytest.approx([8.38, 7.94], abs=0.005)
    assert [overall["estimate"], overall["high"] - overall["estimate"]] == pytest.approx(
        [0.44, 0.46], abs=0.005
    )
    assert [without["arm_mean"], without["versus_mean"]] == pytest.approx([8.28, 8.62], abs=0.005)
    assert without["estimate"] == pytest.approx(8.28 - 8.62, abs=0.01)
    assert "rests on one metric, reuse" in said(report)
    assert "reuse is already 7.5 for preloaded against 5.0" in said(report)
    assert len(report.tables["sessions"]) == 6


def test_totals_are_computed_and_a_gain_on_every_metric_rests_on_none(tmp_path):
    rows = [(n, arm, *[score] * 5, 9.9) for n in (1, 2, 3) for arm, score in (("none", 5), ("bank", 5 + n))]
    report = table_report(tmp_path, f"prompt,arm,{','.join(WEIGHTS)},overall", rows)
    assert effect(report, "overall").estimate == pytest.approx(2)
    assert "In 6 rows the table's overall is not the weighted sum" in said(report)
    assert "rests on" not in said(report)


def test_three_series_are_the_pairs_and_a_missing_prompt_invents_no_effect(tmp_path):
    rows = [
        (prompt, arm, f"s{series}", prompt + series * (arm == "bank"))
        for series in (1, 2, 3)
        for prompt in (1, 2, 3, 9)
        for arm in ("none", "bank")
        if (prompt, arm, series) != (9, "none", 1)
    ]
    report = table_report(tmp_path, "prompt,arm,series,quality", rows)
    assert (effect(report, "quality").pairs, effect(report, "quality").estimate) == (3, pytest.approx(2))
    assert "3 series" in said(report)


def test_a_memory_run_with_a_judge_that_tells_the_arm_and_rewards_it(tmp_path):
    def biased(slot):
        scores = dict.fromkeys(WEIGHTS, 5.0) | {"reuse": 5.0 + slot.repeat * (slot.arm == "notes")}
        return Judgement(scores=scores, guess=slot.arm)

    report = engram.analyze(memory_run(tmp_path / "run", biased, repeats=3).path)
    overall = effect(report, "overall", "notes")
    assert (overall.primary, overall.pairs, overall.estimate) == (True, 3, pytest.approx(0.6))
    assert "guessed the arm in 100% of transcripts, where chance gives 50%" in said(report)
    assert "On prompt task-01" in said(report)
    assert {"overall_without_reuse", "score", "coding_seconds"} <= set(report.tables["sessions"])
    assert "Controls on the judge" in report.to_html()
    row = engram.ledger(tmp_path).iloc[0]
    assert (row["status"], row["models"]["judge"]) == ("reconciled", "openai:umpire")
    assert "overall without reuse" in row["result"]


def test_a_blind_judge_raises_no_alarm_and_its_failures_are_counted(tmp_path):
    def blind(slot):
        if slot[:2] == ("task-02", "notes"):
            return Judgement(problem="malformed")
        return Judgement(scores=dict.fromkeys(WEIGHTS, 5.0), guess="none")

    report = engram.analyze(memory_run(tmp_path / "run", blind, repeats=1).path)
    assert (effect(report, "overall", "notes").pairs, effect(report, "overall", "notes").estimate) == (3, 0)
    assert "no scores for 1 of 8" in said(report)
    assert "not independent" in said(report)
    assert "guessed the arm" not in said(report)
    assert "nothing yet to remember" not in said(report)
