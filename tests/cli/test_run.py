import asyncio
import json
import random
import signal
import subprocess
import time
from collections import Counter

import psutil
import pytest

from tests.provider import Provider, Reply, Tokens, bash
from tests.runs import (
    SOLVE,
    all_events,
    descendants,
    engram,
    finish,
    is_alive,
    model_options,
    rows,
    small_task,
    solver,
    start,
    wait_for,
)


def test_a_calibration_says_so_and_a_resume_adds_repeats_and_refuses_changes(tmp_path):
    task, run = small_task(tmp_path), tmp_path / "run"
    done = engram(tmp_path, "run", "--tasks", task, "--out", "run")
    assert done.stdout.startswith("This run calibrates the suite and measures no model") and not done.stderr
    (row,) = rows(run)
    assert (row["arm"], row["outcome"], row["score"], row["context_tokens"]) == (
        "baseline",
        "delivered",
        "1.0",
        "",
    )
    assert "Counter" in (run / "workspaces/count/baseline/1/main.py").read_text()
    assert json.loads(engram(tmp_path, "status", "run", "--json").stdout)["state"] == "finished"
    assert "engram resume run" in engram(tmp_path, "run", "--tasks", task, "--out", "run", status=2).stderr

    manifest = (run / "manifest.json").read_text()
    (run / "manifest.json").write_text(manifest.replace('"seed": 0', '"seed": 5'))
    assert "settings.seed was 0 and is 5" in engram(tmp_path, "resume", "run", status=2).stderr
    (run / "manifest.json").write_text(manifest)
    (task / "reference/main.py").write_text("raise SystemExit(1)")
    assert "the task count has changed" in engram(tmp_path, "resume", "run", "--repeats", 2, status=2).stderr
    engram(tmp_path, "resume", "run", "--repeats", 2, "--despite-changes")
    assert rows(run)[0] == row and [each["score"] for each in rows(run)] == ["1.0", "1.0"]


def test_a_bad_key_stops_the_run_and_the_right_one_finishes_it(tmp_path):
    task, run = small_task(tmp_path), tmp_path / "run"
    with Provider(solver, key="the-right-key") as provider:
        words = ["run", "--tasks", task, "--out", run, *model_options(provider), "--api-key-env", "KEY"]
        stopped = engram(tmp_path, *words, "--repeats", 2, env={"KEY": "the-wrong-key"}, status=3)
        assert "KEY" in stopped.stderr and f"engram resume {run}" in stopped.stderr
        assert [(row["outcome"], row["score"]) for row in rows(run)] == [("unfinished", "")] * 2
        engram(tmp_path, "resume", run, env={"KEY": "the-right-key"})
    assert [row["score"] for row in rows(run)] == ["1.0", "1.0"]
    assert Tokens.counted(all_events(run)) == provider.billed
    stored = b"".join(path.read_bytes() for path in run.rglob("*") if path.is_file())
    assert b"the-right-key" not in stored and b"the-wrong-key" not in stored


def test_the_cap_pauses_the_run_and_no_call_is_paid_twice(tmp_path):
    async def script(request):
        await asyncio.sleep(0.3)
        steps = sum(message.role == "tool" for message in request.messages)
        return Reply("Done." * (steps == 6), [bash(SOLVE)] * (steps < 6), tokens=Tokens(1_000_000, 0))

    run = tmp_path / "run"
    (tmp_path / "config.toml").write_text(
        "[roles.agent]\nprice = { input = 1, output = 1 }\ncontext_window = 9000000"
    )
    with Provider(script) as provider:
        words = ["run", "--tasks", small_task(tmp_path), "--out", run, "--config", "config.toml"]
        words += [*model_options(provider), "--user", "scripted", "--max-cost", 2]
        assert "--max-cost USD" in engram(tmp_path, *words, status=3).stderr
        assert 2 <= len(provider.requests) <= 4
        engram(tmp_path, "resume", run, "--max-cost", 100)
    (row,) = rows(run)
    assert (row["outcome"], row["cost_usd"], row["lost_cost_usd"]) == ("delivered", "8.0", "0.0")
    assert len(provider.requests) == 8


def test_a_killed_worker_leaves_no_sandbox_and_ctrl_c_stops_cleanly(tmp_path):
    def sleeper():
        return next((p for p in descendants(driver) if is_alive(p) and p.name() == "sleep"), None)

    run = tmp_path / "run"
    nap = Reply(calls=[bash("sleep 500")])
    with Provider([nap, nap, Reply(calls=[bash(SOLVE)]), Reply("Done.")]) as provider:
        words = ["run", "--tasks", small_task(tmp_path), "--out", run, *model_options(provider)]
        driver = start(tmp_path, *words, "--user", "scripted")
        first = wait_for(sleeper)
        next(parent for parent in first.parents() if parent.name().startswith("ray::")).kill()
        wait_for(lambda: not is_alive(first))
        wait_for(sleeper)
        assert json.loads(engram(tmp_path, "status", run, "--json").stdout)["state"] == "running"
        assert "running now" in engram(tmp_path, "resume", run, status=2).stderr
        started = descendants(driver)
        driver.send_signal(signal.SIGINT)
        wait_for(lambda: "Ctrl-C again" in driver.stdout.readline())
        driver.send_signal(signal.SIGINT)
        assert f"engram resume {run}" in finish(driver, status=3).stderr
        wait_for(lambda: not any(map(is_alive, started)))
        engram(tmp_path, "resume", run)
    assert [(row["outcome"], row["score"]) for row in rows(run)] == [("delivered", "1.0")]


def test_a_fault_in_grading_is_missing_coverage_and_is_retried_without_the_agent(tmp_path):
    task, run = small_task(tmp_path), tmp_path / "run"
    fault = f"\n\nimport os\nif not os.path.exists({str(tmp_path / 'mended')!r}):\n    os._exit(1)\n"
    (task / "hidden/test_count.py").write_text((task / "hidden/test_count.py").read_text() + fault)
    with Provider(solver) as provider:
        engram(tmp_path, "run", "--tasks", task, "--out", run, *model_options(provider), status=3)
        assert [(row["outcome"], row["score"]) for row in rows(run)] == [("infrastructure_error", "")]
        calls = len(provider.requests)
        (tmp_path / "mended").touch()
        engram(tmp_path, "resume", run)
    assert (rows(run)[0]["score"], len(provider.requests)) == ("1.0", calls)


@pytest.mark.slow
def test_twenty_kills_lose_and_repeat_nothing(tmp_path):

    async def script(request):
        await asyncio.sleep(0.25)
        if not request.tools:
            return solver(request)
        return Reply("Done.") if request.tool_results else Reply(calls=[bash(f"echo turn >> turns; {SOLVE}")])

    def workers():
        return [p for p in descendants(driver) if is_alive(p) and p.name().startswith("ray::Worker")]

    chance, run, seen, kills = random.Random(2030), tmp_path / "run", set(), Counter()
    with Provider(script, record=False) as provider:
        words = ["--tasks", small_task(tmp_path, stages=5), "--out", run, "--repeats", 12, "--concurrency", 3]
        driver = start(tmp_path, "run", *words, *model_options(provider))
        wait_for((run / "manifest.json").exists)
        while kills.total() < 20:
            if chance.random() < 0.8:  # otherwise the kill may come as Ray starts
                billed = provider.billed
                wait_for(lambda: provider.billed != billed or driver.poll() is not None)  # noqa: B023
            time.sleep(chance.uniform(0, 2))
            assert driver.poll() is None, driver.communicate()
            seen.update(descendants(driver))
            if chance.random() < 0.5 and (victims := workers()):
                chance.choice(victims).kill()
                kills["worker"] += 1
            else:
                driver.kill()
                driver.communicate()
                kills["driver"] += 1
                driver = start(tmp_path, "resume", run)
        seen.update(descendants(driver))
        finish(driver)
    assert min(kills["worker"], kills["driver"]) >= 3
    assert [(row["repeat"], row["score"], row["model_calls"]) for row in rows(run)] == [
        (str(repeat), "1.0", "12") for repeat in range(1, 13)
    ]
    for turns in run.glob("workspaces/count/baseline/*/turns"):
        assert turns.read_text() == "turn\n" * 6
    kinds = Counter(event.type for event in all_events(run) if getattr(event, "reply", "") is not None)
    assert (kinds["turn_ended"], kinds["job_finished"]) == (12 * 6, 12 * 2)
    assert kinds["attempt_started"] > 12 * 2 + 10
    wait_for(lambda: not any(map(is_alive, seen)), seconds=60)
    assert not [
        p
        for p in psutil.process_iter(["environ"])
        if (p.info["environ"] or {}).get("HOME") == str(tmp_path / "home")
    ]


@pytest.mark.slow
def test_a_full_disk_stops_the_run_and_loses_nothing(tmp_path):
    """It needs root, to mount a small disk."""
    disk = tmp_path / "disk"
    disk.mkdir()
    steps = [Reply(calls=[bash(SOLVE)]), Reply("Done.")]
    steps += [Reply(calls=[bash("head -c 3000000 /dev/urandom > noise")]), Reply("Done.")] * 2
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=2m", "none", disk], check=True)
    try:
        with Provider(steps) as provider:
            words = ["--tasks", small_task(tmp_path), "--out", disk / "run", *model_options(provider)]
            stopped = engram(tmp_path, "run", *words, "--user", "scripted", status=3)
            assert "the disk is full" in stopped.stderr and "engram resume" in stopped.stderr
            subprocess.run(["mount", "-o", "remount,size=20m", disk], check=True)
            engram(tmp_path, "resume", disk / "run")
        assert [(row["score"], row["model_calls"]) for row in rows(disk / "run")] == [("1.0", "4")]
        assert len(provider.requests) == 6
    finally:
        subprocess.run(["umount", disk], check=True)
