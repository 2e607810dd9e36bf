import asyncio
import json
import shutil

import psutil
import pytest

from engram.banks.bank import load_bank
from engram.errors import RunStopped
from engram.store.objects import hash_folder
from engram.store.run import Run
from engram.studies.evolve.command import StepFailed, run_command
from tests.banks.examples import LEAK, SECRET, seat_of, suite, whole_study, write_config, write_skill
from tests.provider import Provider
from tests.runs import SOLUTION, is_alive, rows, wait_for

HARNESS = """\
cp -r "$ENGRAM_TRAJECTORIES/.." "given-$ENGRAM_BATCH"
cp -r "version-$ENGRAM_BATCH/." "$ENGRAM_NEXT_BANK"
echo "said in step $ENGRAM_BATCH"
test "$ENGRAM_BATCH" != 2
"""


def test_every_version_is_kept_and_a_failed_step_leaves_the_last_good_bank(tmp_path, command):
    suite(tmp_path, learning=4)
    (tmp_path / "tasks/learn4/reference/helper.py").write_text(SECRET)
    (tmp_path / "harness.sh").write_text(HARNESS)
    write_skill(tmp_path / "version-1", "first")
    write_skill(tmp_path / "version-2", "half-written")
    write_skill(tmp_path / "version-3", "leaky", body=LEAK)
    write_skill(tmp_path / "version-4", "last")
    words = ["--tasks", "tasks", "--evolve", "sh harness.sh", "--batch-size", 1, "--repeats", 1]
    said = command("run", *words, "--out", "run")
    run = Run(tmp_path / "run")
    versions = [tmp_path / f"run/evolve/{number}/bank" for number in (1, 2, 3, 4)]
    assert [load_bank(version).names for version in versions] == [["first"]] * 3 + [["first", "last"]]
    hashes = [run.history(f"evolve/{number}").finished.folders["bank"] for number in (1, 2, 3, 4)]
    assert hashes == list(map(hash_folder, versions)) and hashes[-1] == run.manifest.banks["evolved"].folder
    assert "ended with status 1" in said and "the audit rejected its bank" in said
    assert (tmp_path / "run/evolve/2/output.log").read_text() == "said in step 2\n"
    assert run.manifest.banks["evolved"].making_cost_usd is None

    def offered(key):
        events = run.history(f"trajectory/{key}/1").kept
        return [skill.name for event in events if event.type == "skills_offered" for skill in event.skills]

    keys = ["learn1/learning", "learn3/learning", "unseen1/baseline", "unseen1/evolved"]
    assert list(map(offered, keys)) == [[], ["first"], [], ["first", "last"]]
    assert sorted(path.name for path in (tmp_path / "given-2/trajectories").iterdir()) == ["learn1", "learn2"]
    given = "".join(
        f"{path}{path.read_text()}" for path in (tmp_path / "given-4").rglob("*") if path.is_file()
    )
    assert not [
        text for text in ("unseen1", "test_", SOLUTION, SECRET) if text in given.replace(str(tmp_path), "")
    ]


def test_a_rejected_evolved_bank_ends_the_run_with_status_1(tmp_path, command):
    suite(tmp_path, learning=1)
    write_skill(tmp_path / "leaky", body=LEAK)
    words = ["--tasks", "tasks", "--evolve", 'cp -r leaky "$ENGRAM_NEXT_BANK"', "--out", "run"]
    assert "tasks/unseen1" not in (said := command("evaluate", *words, status=1))
    assert "banks/evolved/leaky/quokka-habits/SKILL.md" in said and "unseen1/reference/helper.py" in said
    assert json.loads(command("status", "run", "--json"))["state"] == "rejected"
    assert "is rejected" in command("resume", "run", status=1)
    assert {row["outcome"] for row in rows(tmp_path / "run") if row["task"] == "unseen1"} == {"unfinished"}


def test_a_run_is_not_finished_until_its_bank_is_made(tmp_path, command, monkeypatch):
    suite(tmp_path, learning=1)
    shutil.move(tmp_path / "tasks/unseen1", tmp_path / "shipped/unseen1")
    monkeypatch.setattr("engram.tasks.catalogue.shipped", lambda name: tmp_path / "shipped")
    write_skill(tmp_path / "mine")

    async def stopped(*_):
        raise RunStopped("Interrupted.")

    with monkeypatch.context() as patch:
        patch.setattr("engram.studies.freezing.audit_made_bank", stopped)
        command("run", "--tasks", "tasks", "--bank", "mine", "--evolve", "true", "--out", "run", status=3)
    assert json.loads(command("status", "run", "--json"))["state"] == "stopped"
    command("resume", "run")
    assert json.loads(command("status", "run", "--json"))["state"] == "finished"
    assert load_bank(tmp_path / "run/banks/evolved").names == ["quokka-habits"]
    assert "calibrat" in command("report", "run")


@pytest.mark.slow
def test_the_builtin_distiller_evolves_a_bank(tmp_path, command):
    suite(tmp_path)
    with Provider(whole_study) as provider:
        command(
            "evaluate",
            *write_config(tmp_path, provider),
            "--evolve",
            "builtin",
            "--batch-size",
            1,
            "--out",
            "run",
        )
    assert [skill.sources for skill in load_bank(tmp_path / "run/banks/evolved").skills] == [
        ["learn1", "learn2"]
    ]
    assert [row["model_calls"] for row in rows(tmp_path / "run")] == ["12", "6", "12", "6"]
    merges = [request.last.text for request in provider.requests if seat_of(request) == "merge"]
    assert ["quokka-habits" in text for text in merges] == [False, True]


@pytest.mark.parametrize(("minutes", "error"), [(0.01, StepFailed), (5, RunStopped)])
async def test_a_harness_that_hangs_or_is_interrupted_ends_with_its_children(tmp_path, minutes, error):
    def stop_reason():
        return "Interrupted." if error is RunStopped and (tmp_path / "pid").exists() else None

    script = "sleep 600 & echo $! > new; mv new pid; wait"
    with pytest.raises(error):
        await run_command(script, str(tmp_path), {}, tmp_path / "log", minutes, stop_reason)
    pid = int((tmp_path / "pid").read_text())
    await asyncio.to_thread(
        wait_for, lambda: not psutil.pid_exists(pid) or not is_alive(psutil.Process(pid)), 10
    )
