"""Outside programs for the slow tests. Each is installed on first use, and kept in .outside/."""

import fcntl
import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

KEPT = Path(os.environ.get("ENGRAM_OUTSIDE") or Path(__file__).resolve().parents[1] / ".outside")


def _once(name, recipe, install):
    folder = KEPT / name
    KEPT.mkdir(parents=True, exist_ok=True)
    with (KEPT / f"{name}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        stamp = folder / "installed"
        if not stamp.exists() or stamp.read_text() != repr(recipe):
            shutil.rmtree(folder, ignore_errors=True)
            install(folder)
            stamp.write_text(repr(recipe))
    return folder


def python_environment(name, *requirements, over_ours=False):
    """A virtual environment's folder. With `over_ours` it also sees the packages that the tests run on."""

    def install(folder):
        subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder], check=True)
        if over_ours:
            ours = sysconfig.get_path("purelib")
            (packages,) = folder.glob("lib/*/site-packages")
            (packages / "ours.pth").write_text(f"import site; site.addsitedir({ours!r})\n")
        pip = [sys.executable, "-m", "pip", "--python", folder / "bin/python", "install", "--quiet"]
        subprocess.run([*pip, *requirements], check=True)

    return _once(name, (requirements, over_ours and sys.prefix), install)


def npm_programs(name, *packages):
    """The folder that holds the packages' programs."""

    def install(folder):
        npm = ["npm", "install", "--global", "--no-fund", "--no-audit", "--prefix", folder]
        subprocess.run([*npm, *packages], check=True)

    return _once(name, packages, install) / "bin"
