"""Finding an agent's program on a node, and what the sandbox must hold to run it."""

import os
import re
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path

from engram.errors import InputError
from engram.files import read_text, scratch_folder
from engram.sandbox.layout import SYSTEM_FOLDERS
from engram.sandbox.protocol import HOME, WORKSPACE, Mount
from engram.settings import Settings
from engram.shipped_data import PACKAGE, shipped

VERSION_SECONDS = 120


def absolute(word: str, folder: Path) -> str:
    """Links stay: a virtual environment's Python is one."""
    return os.path.abspath(folder / os.path.expanduser(word))


def anchored(program: str, folder: Path) -> str:
    """A path starts from `folder`. A bare name is left for each node's PATH."""
    return absolute(program, folder) if "/" in program else program


def with_program_anchored(settings: Settings, program: str, folder: Path) -> Settings:
    options = settings.agent_options | {"program": anchored(program, folder)}
    return settings.model_copy(update={"agent_options": options})


def native_program(program: str, package: str, in_package: str) -> Path:
    """The binary behind npm's launcher, so that the sandbox needs no Node, wherever that is installed."""
    found = shutil.which(program)
    if found is None:
        where = "is not a program" if "/" in program else "is not on the PATH"
        raise InputError(f"{program} {where}. Install it with `npm install -g {package}`.")
    path = Path(found).resolve()
    if _first_bytes(path).startswith(b"\x7fELF"):
        return path
    packages = [folder for folder in path.parents if folder.as_posix().endswith(f"node_modules/{package}")]
    for folder in packages[:1]:
        for scope in (folder / "node_modules" / folder.parent.name, folder.parent):
            for binary in sorted(scope.glob(f"{folder.name}-linux-*/{in_package}")):
                return binary.resolve()
    return path


def version_of(program: Path, package: str) -> str:
    return _version_of(program, package, program.stat().st_mtime_ns)


@cache
def _version_of(program: Path, package: str, changed: int) -> str:
    with scratch_folder() as home:
        try:
            asked = subprocess.run(
                [program, "--version"],
                env={"HOME": str(home), "PATH": os.environ.get("PATH", os.defpath)},
                cwd=home,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                errors="replace",
                timeout=VERSION_SECONDS,
            )
        except (OSError, subprocess.TimeoutExpired) as error:
            said = str(error)
        else:
            if asked.returncode == 0 and (number := re.search(r"\d+\.\d+[\w.+-]*", asked.stdout)):
                return number[0]
            said = (asked.stderr + asked.stdout).strip()[-300:]
    raise InputError(
        f"`{program} --version` gave no version ({said!r}). Install it again with `npm install -g {package}`."
    )


def needs_of(program: Path) -> list[Path]:
    """The program itself, with the virtual environment or the npm packages that it is part of."""
    real = program.resolve()
    needs = [program, real]
    for environment in {program.parent.parent, real.parent.parent}:
        if (environment / "pyvenv.cfg").is_file():
            needs += [environment, *_python_behind(environment)]
    if packages := [folder for folder in real.parents if folder.name == "node_modules"]:
        needs.append(packages[-1])
    return needs


def node_for(program: Path) -> Path | None:
    runs_on_node = re.match(rb"#!.*\bnode\b", _first_bytes(program))
    found = shutil.which("node") if runs_on_node else None
    return Path(found).resolve() if found else None


def mounts_in_place(paths: list[Path]) -> list[Mount]:
    """Read-only, each at its own path, since installed programs hold that path."""
    wanted = sorted({path for path in paths if not _is_system(path)})
    outermost = [path for path in wanted if not set(path.parents) & set(wanted)]
    for path in outermost:
        _check_mount(path)
    return [Mount(path.resolve(), str(path)) for path in outermost]


def _check_mount(path: Path) -> None:
    if not path.exists():
        raise InputError(f"agent_options: {path} is not there.")
    if path == Path("/") or any(path.is_relative_to(own) for own in (WORKSPACE, HOME, "/skills")):
        raise InputError(f"agent_options: {path} cannot be mounted, as the sandbox has its own. Move it.")
    real = path.resolve()
    whole = (Path.home().resolve(), PACKAGE, PACKAGE.parent, PACKAGE / "shipped")
    answers = (shipped("tasks"), shipped("transfer_tasks"), PACKAGE.parent / ".git")
    if real in whole or any(real.is_relative_to(folder) for folder in answers):
        raise InputError(
            f"agent_options: {path} cannot be mounted, as it may hold keys or the tasks' answers. "
            "Name only what the program needs."
        )


def _is_system(path: Path) -> bool:
    return path.exists() and any(path.is_relative_to(folder) for folder in SYSTEM_FOLDERS)


def _python_behind(environment: Path) -> list[Path]:
    named = re.findall(r"^home *= *(.+)$", read_text(environment / "pyvenv.cfg"), re.MULTILINE)
    prefixes = {Path(home.strip()).parent for home in named}
    prefixes.add((environment / "bin/python").resolve().parent.parent)
    prefixes.discard(Path(sys.base_prefix))  # every sandbox has it
    return [part for prefix in prefixes for part in (prefix / "bin", prefix / "lib") if part.is_dir()]


def _first_bytes(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(128)
