import errno
from pathlib import Path

from engram.events import Graded, JobFinished, TrajectoryEnded, dump_event
from engram.settings import Settings
from engram.store.keys import Slot
from engram.studies.creation import new_manifest, new_run, task_entry
from engram.studies.results import Results
from engram.tasks.task import Task
from tests.runs import small_task


def test_a_workspace_that_the_disk_cannot_hold_stops_no_run(tmp_path, monkeypatch):
    def no_links(*_):
        raise OSError(errno.EPERM, "Operation not permitted")

    (tmp_path / "work").mkdir()
    (tmp_path / "work" / "python").symlink_to("/usr/bin/python3")
    monkeypatch.setattr(Path, "symlink_to", no_links)
    slot, told = Slot("count", "baseline", 1), []
    with new_run(tmp_path / "run") as writer:
        tasks = [task_entry(Task(small_task(tmp_path)), writer.objects)]
        writer.save_manifest(new_manifest("run", Settings(agent="reference"), tasks))
        frozen = JobFinished(folders={"workspace": writer.objects.put_folder(tmp_path / "work")})
        for key, events in {
            slot.trajectory_key: [TrajectoryEnded(outcome="delivered"), frozen],
            slot.grade_key: [Graded(cases=[], isolation="separate"), JobFinished()],
        }.items():
            writer.append(key, writer.begin(key, "node"), [dump_event(event, 1) for event in events])
        Results(writer, told.append)
    assert "count,baseline,1,delivered" in (tmp_path / "run" / "results.csv").read_text()
    assert "count/baseline/1 is not written" in told[0]
