"""These need root, for `ip netns`."""

import asyncio
import json
import shutil
import threading
from collections import Counter

import pytest

from engram.store.log import read_events
from engram.store.run import Run
from tests.outside import python_environment
from tests.provider import Provider, Reply, Tokens, bash
from tests.runner.namespaces import HEAD, Cluster
from tests.runs import SOLVE, USER_SAYS, engram, finish, model_options, rows, small_task, wait_for

pytestmark = pytest.mark.slow
KEY = "made-up-key-for-the-cluster"
COMPARED = (
    "task",
    "repeat",
    "outcome",
    "score",
    "context_tokens",
    "output_tokens",
    "model_calls",
    "user_turns",
)


class Model:
    """It takes two steps a turn. While `gate` is shut, it holds every turn but a trajectory's first."""

    def __init__(self):
        self.gate = threading.Event()
        self.gate.set()
        self.in_flight = self.most_in_flight = self.held = 0

    async def __call__(self, request):
        self.in_flight += 1
        self.most_in_flight = max(self.most_in_flight, self.in_flight)
        try:
            await asyncio.sleep(0.2)
            if not request.tools:
                return USER_SAYS
            if request.tool_results:
                return Reply("Done.", tokens=Tokens(100 * len(request.messages), 5))
            if len(request.messages) > 1 and not self.gate.is_set():
                self.held += 1
                while not self.gate.is_set():
                    await asyncio.sleep(0.05)
            return Reply(
                calls=[bash(f"echo turn >> turns; {SOLVE}")], tokens=Tokens(100 * len(request.messages), 9)
            )
        finally:
            self.in_flight -= 1


def figures(run):
    return [[row[name] for name in COMPARED] for row in rows(run)]


def events_of(run):
    return {key: list(read_events(Run(run).log_path(key))) for key in Run(run).keys()}  # noqa: SIM118


def causes_of_failure(run):
    return [e.cause for events in events_of(run).values() for e in events if e.type == "attempt_failed"]


def nodes_used(run):
    starts = [e for key, events in events_of(run).items() if "trajectory" in key for e in events]
    return {event.node for event in starts if event.type == "attempt_started"}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("cluster")


@pytest.fixture(scope="module")
def options(folder):
    return ["--tasks", small_task(folder, stages=2), "--repeats", 4, "--api-key-env", "KEY"]


@pytest.fixture(scope="module")
def on_one_machine(folder, options):
    with Provider(Model(), key=KEY) as provider:
        engram(folder, "run", *options, *model_options(provider), "--out", "alone", env={"KEY": KEY})
    assert {row["score"] for row in rows(folder / "alone")} == {"1.0"}
    return figures(folder / "alone")


def assert_whole(run, on_one_machine):
    """Each trajectory and each turn ended once, and no attempt wrote after its successor began."""
    assert figures(run) == on_one_machine
    assert [path.read_text() for path in run.glob("workspaces/*/*/*/turns")] == ["turn\n" * 3] * 4
    for key, events in events_of(run).items():
        kinds = Counter(event.type for event in events if getattr(event, "reply", "") is not None)
        assert (kinds["job_finished"], kinds["turn_ended"]) == (1, 3 if "trajectory" in key else 0)
        assert [event.attempt for event in events] == sorted(event.attempt for event in events)


def assert_no_key(*folders):
    files = [path for folder in folders for path in folder.rglob("*") if path.is_file()]
    assert len(files) > 20 and not [path for path in files if KEY.encode() in path.read_bytes()]


def test_a_cluster_gives_the_figures_of_one_machine_through_every_fault(folder, options, on_one_machine):
    model = Model()

    def start(*words):
        return cluster.start(1, "engram", *words, env={"KEY": KEY})

    def start_and_hold(name):
        model.gate.clear()
        model.held = 0
        driver = start("run", *given, "--out", folder / name)
        wait_for(lambda: model.held == 4 or driver.poll() is not None, seconds=300)
        assert driver.poll() is None, driver.communicate()
        return driver, folder / name

    def attempts(run):
        return sum(events[-1].attempt for key, events in events_of(run).items() if "trajectory" in key)

    with Cluster(folder) as cluster, cluster.provider(model, key=KEY) as provider:
        given = [*options, *model_options(provider), "--cluster", cluster.address]
        cluster.add_worker(2)
        cluster.add_worker(3)
        cluster.add_worker(4, hide=[shutil.which("bwrap")])

        done = finish(start("run", *given, "--max-requests", 2, "--out", folder / "plain"))
        assert "10.77.0.4 is left out: bubblewrap is not installed" in done.stdout
        assert nodes_used(folder / "plain") == {"10.77.0.2", "10.77.0.3"} and model.most_in_flight == 2
        assert_whole(folder / "plain", on_one_machine)
        nodes = json.loads(engram(folder, "status", "plain", "--json").stdout)["nodes"]
        assert sorted(node["state"] for node in nodes) == ["left out", "working", "working"]
        cluster.kill(4)

        driver, run = start_and_hold("driver-killed")
        driver.kill()
        driver.communicate()
        model.gate.set()
        finish(start("resume", run))
        assert attempts(run) == 8, causes_of_failure(run)
        assert_whole(run, on_one_machine)

        driver, run = start_and_hold("cut-off")
        cluster.connect(3, "down")
        wait_for(lambda: attempts(run) == 6, seconds=300)
        cluster.connect(3, "up")  # its held calls are still open, and are answered now
        model.gate.set()
        finish(driver)
        assert_whole(run, on_one_machine)
        cluster.kill(3)

        cluster.add_worker(5)
        driver, run = start_and_hold("worker-killed")
        cluster.add_worker(6)  # in mid-run
        wait_for(
            lambda: (
                '"working"' in (run / "nodes.json").read_text().partition("10.77.0.6")[2].partition("}")[0]
            )
        )
        cluster.kill(2)
        wait_for(lambda: attempts(run) == 6, seconds=300)
        model.gate.set()
        finish(driver)
        assert nodes_used(run) == {"10.77.0.2", "10.77.0.5", "10.77.0.6"}
        assert_whole(run, on_one_machine)
    assert_no_key(folder)


def test_the_same_run_under_ray_job_submit(folder, options, on_one_machine):
    python = python_environment("ray-jobs", "ray[default]", over_ours=True) / "bin/python"
    (here := folder / "jobs").mkdir()
    dashboard = ["--include-dashboard=true", f"--dashboard-host={HEAD}"]
    with (
        Cluster(here, python, dashboard, head_env={"KEY": KEY}) as cluster,
        cluster.provider(Model(), key=KEY) as provider,
    ):
        cluster.add_worker(2)
        command = [python, "-m", "engram", "run", *options, *model_options(provider), "--out", here / "run"]
        submit = ["job", "submit", f"--address=http://{HEAD}:8265", "--", *command]
        finish(cluster.start(1, "ray.scripts.scripts", *submit))
    assert nodes_used(here / "run") == {"10.77.0.2"}
    assert_whole(here / "run", on_one_machine)
    assert_no_key(here)
