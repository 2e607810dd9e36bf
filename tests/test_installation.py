"""The main job as a user gets it: installed, away from the checkout, and not as root."""

import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

import pytest

from engram.sandbox.layout import base_python
from engram.tasks.catalogue import shipped_folders
from tests.provider import Provider, Reply, bash
from tests.runs import CHECKOUT, finish, model_options, rows, small_task

pytestmark = pytest.mark.slow
NOBODY = 65534


def wheel(folder):
    pip = [sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", "--wheel-dir", folder]
    subprocess.run([*pip, CHECKOUT], check=True)
    return next(folder.glob("*.whl"))


def git_url(folder):
    return f"git+file://{CHECKOUT}"


@pytest.fixture
def folder():
    with tempfile.TemporaryDirectory(prefix="i", dir="/tmp") as path:
        Path(path).chmod(0o777)
        yield Path(path)


def install(folder, source):
    """Engram alone is installed afresh. Its dependencies are linked, without the checkout's path."""
    prefix = Path(sys.base_prefix)
    python = base_python()
    if not all(parent.stat().st_mode & 0o001 for parent in python.parents):  # as under /root
        ignored = shutil.ignore_patterns("site-packages", "test", "*.a")
        shutil.copytree(prefix, folder / "python", symlinks=True, ignore=ignored)
        python = folder / "python" / python.relative_to(prefix)
    libraries = {"LD_LIBRARY_PATH": str(folder / "python/lib")}
    subprocess.run([python, "-m", "venv", "--without-pip", folder / "venv"], check=True)
    (packages,) = folder.glob("venv/lib/*/site-packages")
    ours = [path for path in Path(sysconfig.get_path("purelib")).iterdir() if "engram" not in path.name]
    if subprocess.run(["cp", "-al", *ours, packages], capture_output=True).returncode:
        subprocess.run(["cp", "-an", *ours, packages], check=True)
    pip = [sys.executable, "-m", "pip", "--python", folder / "venv/bin/python", "install", "--quiet"]
    subprocess.run([*pip, source(folder)], check=True)
    return libraries


@pytest.mark.parametrize("source", [wheel, git_url])
def test_the_installed_package_runs_for_an_ordinary_user(folder, source):
    libraries = install(folder, source)
    who = {"user": NOBODY, "group": NOBODY, "extra_groups": []} if os.geteuid() == 0 else {}

    def engram(*words):
        env = {"PATH": os.defpath, "HOME": str(folder), **libraries}
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        return finish(
            subprocess.Popen([folder / "venv/bin/engram", *words], cwd=folder, env=env, **pipes, **who)
        )

    listed = engram("tasks", "list").stdout
    assert all(name in listed for name in shipped_folders())
    if source is git_url:
        engram("run", "--tasks", "gift-cards", "--out", "run")
        assert [(row["outcome"], row["score"]) for row in rows(folder / "run")] == [("delivered", "1.0")]
        return
    search = f"find / -path /proc -prune -o -name task.toml -print; ls {folder}/venv/lib"
    search += "; mkdir -p locked/inner; chmod 0 locked/inner locked"
    with Provider([Reply(calls=[bash(search)]), Reply("Done.")]) as provider:
        engram(
            "run",
            "--tasks",
            small_task(folder),
            "--out",
            "run",
            *model_options(provider),
            "--user",
            "scripted",
        )
    (seen,) = provider.requests[1].tool_results
    assert "task.toml" not in seen and "No such file" in seen
    assert rows(folder / "run")[0]["outcome"] == "incomplete"
