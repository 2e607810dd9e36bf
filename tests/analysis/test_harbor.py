import json

import pytest

import engram
from tests.analysis.examples import as_json, effect, outside_data, said


def write_trial(job, task, reward=1.0, tokens=100, failure=None):
    record = {
        "task_name": task,
        "trial_name": f"{task}__x",
        "agent_result": {"n_input_tokens": tokens},
        "verifier_result": {"rewards": {"reward": reward}},
        "exception_info": failure and {"exception_type": failure},
        "agent_execution": {"started_at": "2026-01-01T10:00:00", "finished_at": "2026-01-01T10:01:00"},
    }
    (job / f"{task}__x").mkdir(parents=True)
    (job / f"{task}__x" / "result.json").write_text(json.dumps(record))


def test_the_real_trial_that_died_has_unknown_tokens_and_is_named():
    report = engram.analyze(outside_data("harbor-jobs"))
    rows = {row["trial"]: row for row in as_json(report)["trajectories"]}
    assert (len(rows), report.versus) == (6, "without-skills")
    assert rows["adaptive-cruise-control__qYfXLjc"]["context_tokens"] is None
    assert rows["smart-intersection-traffic-contr__58P2NCY"]["context_tokens"] == 1_314_910
    assert "adaptive-cruise-control__qYfXLjc of without-skills died after 3 s" in said(report)
    assert effect(report, "context_tokens", "with-skills").pairs == 2


def test_jobs_are_arms_and_failures_get_outcomes(tmp_path):
    jobs = [tmp_path / "baseline", tmp_path / "bank"]
    for task in "abc":
        write_trial(jobs[0], task)
    write_trial(jobs[1], "a", tokens=50)
    write_trial(jobs[1], "b", reward=0, tokens=0, failure="AgentTimeoutError")
    write_trial(jobs[1], "c", reward=0, failure="EnvironmentStartTimeoutError")
    (jobs[1] / "result.json").write_text("{}")
    (jobs[1] / "a__x" / "verifier").mkdir()
    (jobs[1] / "a__x" / "verifier" / "result.json").write_text("{}")
    report = engram.analyze(*jobs)
    assert list(report.trajectories["outcome"][3:]) == ["delivered", "budget", "infrastructure_error"]
    assert effect(report, "context_tokens").estimate == pytest.approx(0.5)
    assert effect(report, "score").estimate == -0.5
    assert engram.analyze(tmp_path).effects == report.effects
    with pytest.raises(engram.InputError, match="one arm"):
        engram.analyze(jobs[1])
    (jobs[0] / "b__x" / "result.json").write_text("{")
    with pytest.raises(engram.InputError, match=r"b__x/result\.json is not a Harbor trial"):
        engram.analyze(*jobs)
