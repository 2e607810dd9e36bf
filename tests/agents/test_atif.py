"""The export to Harbor's format."""

import json
import subprocess

import pytest

from engram import events as ev
from engram.errors import InputError
from engram.report.atif import export_atif
from tests.analysis.examples import reseal, rewrite, small_run
from tests.outside import python_environment
from tests.runs import engram, rows


def call(at, role="agent", usage=ev.Usage(context_tokens=100, output_tokens=7, cache_read_tokens=40), **more):  # noqa: B008
    return ev.ModelCall(at=at, started=at - 1, role=role, model="openai:m", usage=usage, **more)


def tool(started, at, arguments):
    return ev.ToolCall(started=started, at=at, tool="bash", arguments=arguments, output="out", failed=True)


@pytest.fixture
def run(tmp_path):
    """Its first trajectory has a tool that outlasts a step, and its second no model."""
    run = small_run(tmp_path / "run", tasks=2)
    first, second, third = [key for key in run.keys() if key.startswith("trajectory")][:3]  # noqa: SIM118
    opening = [ev.UserSpoke(at=1, kind="opening", text="Build it."), ev.TurnStarted(at=1, turn=1)]
    work = [
        call(1.5, error="refused"),
        call(2),
        ev.AgentSaid(at=2.1, text="Looking."),
        call(4),
        tool(2.2, 5, {"command": "slow"}),
        tool(4.1, 5.5, "not an object"),
        ev.Compacted(at=6),
        call(7),
    ]
    ending = [ev.TurnEnded(at=8, turn=1, reply="Done."), call(9, "user")]
    ending += [ev.TrajectoryEnded(outcome="delivered"), ev.JobFinished()]
    rewrite(run, first, lambda _: [*opening, *work, *ending])
    rewrite(run, second, lambda _: [*opening, *ending])
    rewrite(run, third, lambda _: opening)
    return run


def test_steps_tools_and_tokens_stand_where_they_happened(run, tmp_path):
    assert export_atif(run, tmp_path / "out") == (3, 1)
    first, second, third = (
        json.loads(path.read_text()) for path in sorted(tmp_path.glob("out/*/*/1/*.json"))
    )
    steps = [
        (step["source"], step["message"], [each["arguments"] for each in step.get("tool_calls", [])])
        for step in first["steps"]
    ]
    assert steps == [
        ("user", "Build it.", []),
        ("agent", "Looking.", [{"command": "slow"}]),
        ("agent", "", [{"input": "not an object"}]),
        ("system", "The context was compacted.", []),
        ("agent", "Done.", []),
    ]
    totals = {"total_prompt_tokens": 300, "total_completion_tokens": 21, "total_cached_tokens": 120}
    assert first["final_metrics"] == {**totals, "total_steps": 5}
    assert (second["final_metrics"], second["steps"][1]["message"]) == ({"total_steps": 2}, "Done.")
    counted = sum(step.get("metrics", {}).get("prompt_tokens", 0) for step in third["steps"])
    assert counted == third["extra"]["engram"]["context_tokens"]
    assert str(counted) in [row["context_tokens"] for row in rows(run.path)]


def test_a_run_with_nothing_finished_is_refused(run, tmp_path):
    reseal(run, arms=["other"])
    with pytest.raises(InputError, match="no finished trajectory"):
        export_atif(type(run)(run.path), tmp_path / "out")


@pytest.mark.slow
def test_harbors_own_validator_accepts_the_export(run, tmp_path):
    # Harbor as a whole needs Python 3.12 and much else. Its validator needs pydantic alone.
    harbor = python_environment(
        "harbor", "--no-deps", "--ignore-requires-python", "harbor==0.26.0", over_ours=True
    )

    def is_valid(path):
        validator = [harbor / "bin/python", "-m", "harbor.utils.trajectory_validator", path]
        return subprocess.run(validator).returncode == 0

    assert "Left out 1 unfinished" in engram(tmp_path, "export", "run", "--atif").stdout
    paths = list(run.path.glob("atif/*/*/*/trajectory.json"))
    assert [is_valid(path) for path in paths] == [True] * 3
    paths[0].write_text(paths[0].read_text().replace('"step_id": 2', '"step_id": 9'))
    assert not is_valid(paths[0])
