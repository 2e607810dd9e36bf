"""Through the real command line and the real runner."""

import asyncio
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from engram.store.run import Run
from tests.banks.examples import ADVICE, halver, seat_of, suite, whole_study, write_config, write_skill
from tests.provider import Provider
from tests.runs import CHECKOUT, descendants, engram, environment, is_alive, rows, start, wait_for


def test_the_bank_arm_alone_shows_the_effect_though_its_folder_is_edited_in_mid_run(tmp_path):
    suite(tmp_path, learning=0, transfer=3)
    write_skill(tmp_path / "wombat")

    def script(request):
        write_skill(tmp_path / "wombat", body="Edited.")
        return halver(request)

    with Provider(script) as provider:
        words = [*write_config(tmp_path, provider), "--bank", "wombat", "--placebo", "--concurrency", 3]
        engram(tmp_path, "run", *words, "--out", "run")
    seen = {
        (row["arm"], row["model_calls"], row["skills_opened"], row["score"]) for row in rows(tmp_path / "run")
    }
    assert seen == {
        ("baseline", "12", "0", "1.0"),
        ("wombat", "6", "1", "1.0"),
        ("placebo", "12", "1", "1.0"),
    }
    report = json.loads(engram(tmp_path, "report", "run", "--json").stdout)
    tokens = {each["arm"]: each for each in report["contrasts"] if each["metric"] == "context_tokens"}
    assert tokens["wombat"]["high"] < 0.7 and tokens["placebo"]["low"] > 1

    naming = [
        r for r in provider.requests if re.search("quokka|wombat|marsupial|xyzzy", r.raw.decode(), re.I)
    ]
    assert len(naming) == 3 * 6 and all("quokka-habits:" in request.system for request in naming)
    to_the_user = [request.raw.lower() for request in provider.requests if seat_of(request) == "user"]
    assert to_the_user and not [raw for raw in to_the_user if b"skill" in raw or b"placebo" in raw]
    assert ADVICE in (tmp_path / "run/banks/wombat/quokka-habits/SKILL.md").read_text()


def kill(process):
    """Gives its descendants. One of Ray's takes a minute to end, so they are waited for together."""
    family = descendants(process)
    process.kill()
    process.wait()
    return family


def finished_logs(run):
    return {key: run.log_path(key).read_bytes() for key in run.keys() if run.history(key).finished}  # noqa: SIM118


@pytest.mark.slow
def test_an_evaluation_killed_in_each_phase_resumes_to_the_same_bank_and_rows(tmp_path, command):
    suite(tmp_path)
    run, held = Run(tmp_path / "killed"), []
    trap = None

    def is_done(key):
        return run.history(key).finished is not None

    async def script(request):
        if trap and trap(request):
            held.append(request)
            await asyncio.Future()
        return whole_study(request)

    phases = {
        "learn": lambda request: is_done("trajectory/learn1/learning/1"),
        "read": lambda request: is_done("distill/1/read-1"),
        "merge": lambda request: seat_of(request) == "merge",
        "audit": None,
        "transfer": lambda request: ADVICE.encode() in request.raw,
        "report": None,
    }
    reached = {
        "audit": lambda: is_done("distill/1/merge"),
        "report": lambda: all(is_done(f"grade/unseen1/{arm}/1") for arm in run.manifest.arms),
    }
    with Provider(script) as provider:
        words = ["evaluate", *write_config(tmp_path, provider), "--placebo", "--concurrency", 1]
        command(*words, "--out", "whole")
        words, before, orphans = [*words, "--out", "killed"], {}, []
        for phase in phases:
            trap = phases[phase]
            held.clear()
            process = start(tmp_path, *words, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
            try:
                wait_for(reached.get(phase, lambda: held))
            finally:
                orphans += kill(process)
            assert finished_logs(run).items() >= before.items(), f"a finished job was redone before {phase}"
            assert not (run.path / "report.html").exists()
            words, before = ["resume", "killed"], finished_logs(run)
            if phase != "report":
                assert json.loads(command("status", "killed", "--json"))["state"] == "stopped"
        engram(tmp_path, *words)
    assert finished_logs(run) == before and (run.path / "report.html").exists()

    def outcome(name):
        same = ("task", "arm", "outcome", "score", "model_calls", "context_tokens", "skills_opened")
        banks = {arm: bank.folder for arm, bank in Run(tmp_path / name).manifest.banks.items()}
        return banks, [[row[column] for column in same] for row in rows(tmp_path / name)]

    assert outcome("killed") == outcome("whole")
    assert [row["model_calls"] for row in rows(run.path)] == ["12", "12", "12", "6", "12"]
    wait_for(lambda: not any(map(is_alive, orphans)))


@pytest.mark.slow
def test_a_harness_ends_with_a_killed_run_and_only_its_unfinished_step_is_run_again(tmp_path):
    suite(tmp_path)
    write_skill(tmp_path / "mine")
    (tmp_path / "harness.sh").write_text(
        'echo $ENGRAM_BATCH >> steps; cp -r mine "$ENGRAM_NEXT_BANK"\n'
        "if [ $ENGRAM_BATCH = 2 -a ! -e pid ]; then echo $$ > new; mv new pid; sleep 600; fi\n"
    )
    words = ["--tasks", "tasks", "--evolve", "sh harness.sh", "--batch-size", 1, "--repeats", 1]
    process = start(
        tmp_path, "evaluate", *words, "--out", "run", stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    try:
        wait_for((tmp_path / "pid").exists)
        harness = psutil.Process(int((tmp_path / "pid").read_text()))
    finally:
        orphans = kill(process)
    wait_for(lambda: not is_alive(harness), seconds=20)
    engram(tmp_path, "resume", "run")
    assert (tmp_path / "steps").read_text().split() == ["1", "2", "2"]
    assert {row["outcome"] for row in rows(tmp_path / "run")} == {"delivered"}
    wait_for(lambda: not any(map(is_alive, orphans)))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("title", "run", "arms"),
    [
        ("Test my skills", "skills", {"baseline", "my-skills", "placebo"}),
        ("Test my evolving harness", "harness", {"learning", "baseline", "evolved"}),
    ],
)
def test_the_walk_throughs(tmp_path, title, run, arms):
    page = (CHECKOUT / "docs/banks.md").read_text()
    commands = re.search(rf"## {title}\n.*?```sh\n(.*?)```", page, re.DOTALL)[1]
    suite(tmp_path)
    write_skill(tmp_path / "my-skills")
    shutil.copy(CHECKOUT / "examples/evolve_harness.py", tmp_path / "my_harness.py")
    env = environment(tmp_path) | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    with Provider(halver) as provider:
        write_config(tmp_path, provider, "max-cost = 500")
        for line in commands.splitlines():
            done = subprocess.run(shlex.split(line), cwd=tmp_path, env=env, capture_output=True, text=True)
            assert done.returncode == 0, line + done.stdout + done.stderr
    table = rows(tmp_path / "runs" / run)
    assert {row["arm"] for row in table} == arms and {row["outcome"] for row in table} == {"delivered"}
    assert (tmp_path / "runs" / run / "report.html").exists()
