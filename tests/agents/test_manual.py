"""Trajectories played by hand: from a script, and at a terminal."""

import asyncio
import json
import os
import pty
import re
import signal
from pathlib import Path

import pytest

from engram.agents.manual import send_reply
from engram.studies import task_jobs
from engram.trajectory import seat
from tests.banks.examples import ADVICE, write_skill
from tests.local_jobs import see_through, trajectory_job
from tests.runs import SOLUTION, engram, finish, rows, small_task, start


async def event_number(job, type, number):
    async with asyncio.timeout(120):
        while len(found := [event for event in job.events if event.type == type]) < number:
            await asyncio.sleep(0.01)
    return found[number - 1]


async def test_work_is_saved_within_a_turn_and_a_late_reply_ends_no_other_turn(tmp_path, monkeypatch):
    monkeypatch.setattr(seat, "CHECKPOINT_SECONDS", 0)
    job = trajectory_job(small_task(tmp_path), agent="manual")
    killed = asyncio.create_task(job.run(task_jobs.play))
    first = await event_number(job, "reply_awaited", 1)
    Path(first.workspace, "main.py").write_text(SOLUTION)
    await event_number(job, "checkpoint", 2)
    killed.cancel()
    await asyncio.gather(killed, return_exceptions=True)

    playing = asyncio.create_task(see_through(job))
    again = await event_number(job, "reply_awaited", 2)
    assert (again.message, Path(again.workspace, "main.py").read_text()) == (first.message, SOLUTION)
    assert await asyncio.to_thread(send_reply, again, "Two\nlines, é.")
    second = await event_number(job, "reply_awaited", 3)
    assert not await asyncio.to_thread(send_reply, again, "Too late.")
    assert await asyncio.to_thread(send_reply, second, "Done.")
    played = await playing
    assert [turn.reply for turn in played.of_type("turn_ended") if turn.reply] == ["Two\nlines, é.", "Done."]
    row = played.row
    assert (row.outcome, row.score) == ("delivered", 1) and row.coding_seconds > 0.5
    assert row.context_tokens is row.output_tokens is row.cost_usd is row.cpu_seconds is None


@pytest.mark.slow
def test_a_script_drives_both_arms_one_after_the_other(tmp_path):
    options = ["--agent", "manual", "--bank", write_skill(tmp_path / "bank"), "--repeats", 1, "--out", "run"]
    process = start(tmp_path, "run", "--tasks", small_task(tmp_path), *options)
    try:
        turns = [json.loads(engram(tmp_path, "reply", "run", "--json").stdout)]
        assert "empty" in engram(tmp_path, "reply", "run", " ", status=2).stderr
        while not (turn := turns[-1])["finished"]:
            assert len(list((tmp_path / "run/jobs/trajectory").rglob("*.jsonl"))) == (len(turns) + 1) // 2
            assert (turn["skills"] is None) == ("baseline" in turn["trajectory"])
            assert not turn["skills"] or ADVICE in Path(turn["skills"], "quokka-habits/SKILL.md").read_text()
            Path(turn["workspace"], "main.py").write_text(SOLUTION)
            turns.append(json.loads(engram(tmp_path, "reply", "run", "Done.", "--json").stdout))
        printed = finish(process).stdout
    finally:
        process.kill()
    assert len(turns) == 5 and all(t["workspace"] in printed and t["message"] in printed for t in turns[:4])
    assert [(float(row["score"]), row["context_tokens"]) for row in rows(tmp_path / "run")] == [(1, "")] * 2
    assert "outside the sandbox" in engram(tmp_path, "report", "run").stdout
    assert "nothing was sent" in engram(tmp_path, "reply", "run", "More.", status=2).stderr


@pytest.mark.slow
def test_a_person_replies_at_the_terminal_and_stops_with_ctrl_c(tmp_path):
    ours, theirs = pty.openpty()
    terminal = {"stdin": theirs, "stdout": theirs, "env": {"TERM": "xterm"}}
    process = start(
        tmp_path, "run", "--tasks", small_task(tmp_path), "--agent", "manual", "--out", "run", **terminal
    )
    os.close(theirs)

    def up_to_the_prompt():
        shown = b""
        while b"press Enter" not in shown:
            shown += os.read(ours, 4096)
        assert b"\x1b" not in shown
        return re.search(r"Workspace: (\S+)", shown.decode())[1]

    try:
        Path(up_to_the_prompt(), "main.py").write_text(SOLUTION)
        os.write(ours, b"I wrote it.\n\nIs that all?\n")
        up_to_the_prompt()
        process.send_signal(signal.SIGINT)
        assert "engram resume run" in process.communicate(timeout=120)[1] and process.returncode == 3
    finally:
        process.kill()
        os.close(ours)
    assert (
        "I wrote it.\\n\\nIs that all?"
        in (tmp_path / "run/jobs/trajectory/count/baseline/1.jsonl").read_text()
    )
    assert "engram resume run" in engram(tmp_path, "reply", "run", status=3).stderr
