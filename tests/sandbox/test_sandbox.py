import asyncio
import contextlib

import psutil
import pytest

from engram.files import scratch_folder
from engram.sandbox.layout import Layout
from engram.sandbox.probe import sandbox_problem
from engram.sandbox.protocol import WORKSPACE, Mount
from engram.sandbox.session import open_sandbox
from engram.settings import Limits
from tests.runs import is_alive

EITHER = pytest.mark.parametrize("kind", ["bwrap", "none"])


@contextlib.asynccontextmanager
async def shell(workspace, kind="bwrap", mounts=(), **limits):
    with scratch_folder() as scratch:
        layout = Layout(kind, scratch, [Mount(workspace, WORKSPACE, True), *mounts], limits=Limits(**limits))
        async with open_sandbox(layout) as sandbox:

            async def run(command, timeout=60, **options):
                return await sandbox.run(["bash", "-c", command], timeout=timeout, **options)

            run.sandbox = sandbox
            yield run


def sleepers():
    return [
        child
        for child in psutil.Process().children(recursive=True)
        if is_alive(child) and child.name() == "sleep"
    ]


async def test_the_sandbox_proves_itself():
    assert await sandbox_problem() is None


async def test_a_missing_bubblewrap_gets_the_install_command(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "apt-get install bubblewrap" in await sandbox_problem()


@EITHER
async def test_a_timeout_ends_children_and_daemons_and_spares_earlier_ones(tmp_path, kind):
    async with shell(tmp_path, kind) as run:
        await run("setsid sleep 301 >/dev/null 2>&1 &")
        finished = await run("(setsid sleep 302 &); trap '' TERM; sleep 303 & echo started; wait", timeout=2)
        assert (finished.output, finished.ended_by) == ("started\n", "the time limit of 2 s")
        await run("true")
        await asyncio.sleep(0.3)
        (left,) = sleepers()
        assert left.cmdline() == ["sleep", "301"]
    assert not is_alive(left)


@EITHER
async def test_nothing_writes_while_paused_or_after_the_end(tmp_path, kind):
    async def holds_still():
        await asyncio.sleep(0.2)
        size = (tmp_path / "grows").stat().st_size
        await asyncio.sleep(0.3)
        return size == (tmp_path / "grows").stat().st_size

    async with shell(tmp_path, kind) as run:
        await run("touch grows; (setsid bash -c 'while :; do echo x >> grows; done' >/dev/null 2>&1 &)")
        await run.sandbox.pause()
        assert await holds_still()
        await run.sandbox.resume()
        assert not await holds_still()
    assert await holds_still()


async def test_each_limit_is_kept_and_named(tmp_path):
    async with shell(tmp_path, memory_mb=100, processes=20, file_mb=1) as run:
        hog = "python3 -c 'import time; held = b\"x\" * 300_000_000; time.sleep(60)'"
        assert (await run(hog)).ended_by == "the memory limit of 100 MB"
        assert (
            await run("for i in $(seq 40); do sleep 60 & done; wait")
        ).ended_by == "the limit of 20 processes"
        assert (await run("head -c 2000000 /dev/zero > big")).exit_code != 0
        assert (tmp_path / "big").stat().st_size == 2**20
        flood = await run("echo head; yes", output_limit=1000)
        assert (
            flood.output.startswith("head\n")
            and len(flood.output) < 1200
            and "output limit" in flood.ended_by
        )
        assert (await run("echo still here")).output == "still here\n"


async def test_only_the_workspace_is_writable_and_the_agent_is_not_root(tmp_path):
    for name in ("workspace", "bank"):
        (tmp_path / name).mkdir()
    async with shell(tmp_path / "workspace", mounts=[Mount(tmp_path / "bank", "/skills")]) as run:
        finished = await run("touch /skills/x /usr/x x; id -u")
    assert finished.output.count("Read-only file system") == 2 and finished.output.endswith("1000\n")
    assert (tmp_path / "workspace" / "x").exists()
