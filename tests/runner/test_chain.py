import json
import subprocess
import sys

from engram.store.run import Run
from tests.runs import CHECKOUT, environment


def test_a_chain_of_two_jobs_outlives_its_worker_on_a_ray_that_keeps_to_loopback(tmp_path):
    argv = [sys.executable, "-m", "tests.runner.chain", tmp_path]
    env = environment(tmp_path, PYTHONPATH=str(CHECKOUT))
    done = subprocess.run(argv, cwd=tmp_path, env=env, capture_output=True, text=True, timeout=300)
    assert (done.returncode, done.stderr) == (0, "")
    # Before that line, Ray may have told of the dead worker.
    assert json.loads(done.stdout.splitlines()[-1]) == {
        "write": "halfway",
        "shout": "WORD",
        "stopped": "fail failed, and has no score: RuntimeError: it always does.",
        "addresses": ["127.0.0.1"],
    }
    run = Run(tmp_path)
    assert {key: run.history(key).attempt for key in run.keys()} == {"write": 2, "shout": 1, "fail": 3}  # noqa: SIM118
    assert run.history("fail").failure.gave_up
