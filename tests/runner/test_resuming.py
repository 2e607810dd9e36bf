import pytest

from engram.errors import InputError
from engram.settings import Settings
from engram.store.run import Run
from engram.studies.creation import new_manifest, new_run
from engram.studies.resuming import prepare_resume


def test_too_many_repeats_are_refused_and_the_run_stays_readable(tmp_path):
    with new_run(tmp_path / "run") as writer:
        writer.save_manifest(new_manifest("run", Settings(agent="reference"), []))
        with pytest.raises(InputError, match="10,000 at most"):
            prepare_resume(writer, repeats=99999, max_cost=None, cluster=None, despite_changes=False)
    assert Run(tmp_path / "run").manifest.settings.repeats == 1
