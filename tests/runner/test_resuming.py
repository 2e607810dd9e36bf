import pytest

from engram.errors import InputError
from engram.settings import Settings
from engram.store.run import Run
from engram.studies.creation import new_manifest, new_run, task_entry
from engram.studies.resuming import prepare_resume
from engram.tasks.task import Task
from tests.runs import small_task


def test_too_many_repeats_are_refused_and_the_run_stays_readable(tmp_path):
    with new_run(tmp_path / "run") as writer:
        writer.save_manifest(new_manifest("run", Settings(agent="reference"), []))
        with pytest.raises(InputError, match="10,000 at most"):
            prepare_resume(writer, repeats=99999, max_cost=None, cluster=None, despite_changes=False)
    assert Run(tmp_path / "run").manifest.settings.repeats == 1


def test_a_fetch_into_a_tasks_repository_is_no_change_and_an_edit_is(tmp_path):
    task = small_task(tmp_path)
    (task / ".git").mkdir()
    (task / ".git/HEAD").write_text("ref: refs/heads/main\n")
    (task / "stages/1-count/.git").mkdir(parents=True)
    unchanged = {"repeats": None, "max_cost": None, "cluster": None, "despite_changes": False}
    with new_run(tmp_path / "run") as writer:
        entry = task_entry(Task(task), writer.objects)
        writer.save_manifest(new_manifest("run", Settings(agent="reference"), [entry]))
        (task / ".git/FETCH_HEAD").write_text("fetched\n")
        prepare_resume(writer, **unchanged)
        (task / "stages/1-count/.git/HEAD").write_text("A repository that the user hands over.\n")
        with pytest.raises(InputError, match="the task count has changed"):
            prepare_resume(writer, **unchanged)
