"""The FastAPI release and the packages that a series needs, fetched by pip and kept in a cache."""

import hashlib
import os
import subprocess
import sys
import sysconfig
import tarfile
from collections.abc import Callable
from pathlib import Path

from engram.errors import InputError
from engram.files import read_text, remove, scratch_folder

FASTAPI = "fastapi==0.118.3"
FASTAPI_ARCHIVE = "fastapi-0.118.3.tar.gz"
FASTAPI_SHA256 = "5bf36d9bb0cd999e1aefcad74985a6d6a1fc3a35423d497f9e1317734633411d"


def cache_root() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "engram" / "memory"


def cached(name: str, fill: Callable[[Path], None]) -> Path:
    """A folder that is whole or absent, whoever else is filling it and whenever they die."""
    folder = cache_root() / name
    if not folder.is_dir():
        folder.parent.mkdir(parents=True, exist_ok=True)
        with scratch_folder(folder.parent) as scratch:
            (scratch / name).mkdir()
            fill(scratch / name)
            try:
                (scratch / name).rename(folder)
            except OSError:
                if not folder.is_dir():
                    raise
    return folder


def unpack_fastapi(target: Path) -> None:
    """The hash is checked on every use, not only on download."""

    def download(folder: Path) -> None:
        # With the hash in a requirements file, pip checks it before it runs any of the archive's code.
        (folder / "pin.txt").write_text(f"{FASTAPI} --hash=sha256:{FASTAPI_SHA256}\n")
        _pip(FASTAPI, "download", "--no-deps", "--no-binary=fastapi", f"-r{folder}/pin.txt", f"-d{folder}")

    archive = cached("fastapi-" + FASTAPI_SHA256[:12], download) / FASTAPI_ARCHIVE
    if not archive.is_file() or hashlib.sha256(archive.read_bytes()).hexdigest() != FASTAPI_SHA256:
        raise InputError(f"{archive} is not the pinned release. Delete its folder to fetch it again.")
    with tarfile.open(archive) as members:
        for member in members:
            if content := members.extractfile(member):
                path = target / member.name.partition("/")[2]
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content.read())
                path.chmod(0o755 if member.mode & 0o100 else 0o644)


def install_packages(requirements: Path) -> Path:
    """A folder for PYTHONPATH, built for this Python."""
    text = read_text(requirements)
    digest = hashlib.sha256(f"{text}{sysconfig.get_config_var('SOABI')}".encode()).hexdigest()

    def install(folder: Path) -> None:
        _pip(str(requirements), "install", f"--target={folder}", f"-r{requirements}")
        remove(folder / "bin")  # these scripts name an interpreter that the sandbox lacks

    return cached(f"packages-{digest[:12]}", install)


def _pip(what: str, *arguments: str) -> None:
    command = [
        sys.executable,
        "-m",
        "pip",
        "--quiet",
        "--disable-pip-version-check",
        "--no-input",
        *arguments,
    ]
    finished = subprocess.run(command, capture_output=True, text=True)
    if finished.returncode:
        raise InputError(
            f"pip could not fetch {what}. The first memory run needs PyPI, or the index in pip's "
            f"settings.\n{finished.stderr.strip()[-1500:]}"
        )
