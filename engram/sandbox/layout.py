"""What a sandbox holds, as bubblewrap's command line."""

import os
import shutil
import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Literal

from engram.sandbox.protocol import HOME, Mount
from engram.settings import Limits
from engram.shipped_data import PACKAGE, shipped

SandboxKind = Literal["bwrap", "none"]
SERVER = Path(__file__).with_name("server.py")
ETC = Path(__file__).with_name("etc")
SYSTEM_FOLDERS = ("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64")
SYSTEM_FILES = ("/etc/alternatives", "/etc/ld.so.cache", "/etc/os-release", "/etc/mime.types")
SYSTEM_PATH = "/usr/local/bin:/usr/bin:/bin"


@cache
def base_python() -> Path:
    """The interpreter behind any virtual environment. The sandbox gets it with its standard library."""
    return Path(getattr(sys, "_base_executable", sys.executable)).resolve()


@cache
def _system_mounts() -> tuple[Mount, ...]:
    prefixes = {Path(sys.base_prefix).resolve(), base_python().parent.parent}
    python = [
        prefix / part for prefix in sorted(prefixes) for part in ("bin", "lib", "lib64", "share/zoneinfo")
    ]
    paths = [*map(Path, SYSTEM_FOLDERS + SYSTEM_FILES), *(p for p in python if not p.is_relative_to("/usr"))]
    return tuple(Mount(path.resolve(), str(path)) for path in paths if path.exists())


@cache
def _always_hidden() -> tuple[Path, ...]:
    """Installed packages, since one of them may be Engram with its references, and the user's home."""
    prefixes = {Path("/usr"), Path("/usr/local"), Path(sys.base_prefix), base_python().parent.parent}
    packages = [found for prefix in prefixes for found in prefix.glob("lib*/python*/*-packages")]
    own = [PACKAGE, shipped("tasks"), shipped("transfer_tasks"), Path("/usr/src"), Path("/usr/local/src")]
    if sys.prefix != sys.base_prefix:
        own.append(Path(sys.prefix))
    if (PACKAGE.parent / ".git").exists():
        own.append(PACKAGE.parent)
    return (*packages, *own, Path(os.path.expanduser("~")))


@dataclass(frozen=True)
class Layout:
    kind: SandboxKind
    scratch: Path  # the sandbox's own folder on the host
    mounts: Sequence[Mount] = ()
    env: Mapping[str, str] = field(default_factory=dict)  # a PATH here goes before the system's
    hidden: Sequence[Path] = ()  # never visible, even where they lie inside a mounted folder
    limits: Limits = field(default_factory=Limits)

    def inside(self, target: str) -> str:
        if self.kind == "none":
            for mount in sorted(self.mounts, key=lambda mount: -len(mount.target)):
                if Path(target).is_relative_to(mount.target):
                    return str(mount.source / Path(target).relative_to(mount.target))
        return target

    @property
    def _bin(self) -> Path:
        return self.scratch / "bin"

    def environment(self) -> dict[str, str]:
        own_bin = "/engram/bin" if self.kind == "bwrap" else str(self._bin)
        return {
            "HOME": self.inside(HOME),
            "TMPDIR": self.inside("/tmp"),
            "USER": "agent",
            "LANG": "C.UTF-8",
            "TZ": "UTC",
            "TERM": "dumb",
            "PAGER": "cat",
            **self.env,
            "PATH": ":".join(filter(None, [self.env.get("PATH"), own_bin, SYSTEM_PATH])),
        }

    def wrapper(self) -> list[str]:
        """The words that go before `server()`. More mounts may be added after them."""
        self._bin.mkdir(parents=True, exist_ok=True)
        for name in ("python", "python3"):
            if not (self._bin / name).is_symlink():
                (self._bin / name).symlink_to(base_python())
        if self.kind == "none":
            return []
        words = [shutil.which("bwrap") or "bwrap", "--unshare-all", "--unshare-user", "--as-pid-1"]
        words += ["--uid", "1000", "--gid", "1000", "--cap-drop", "ALL", "--hostname", "sandbox"]
        words += ["--proc", "/proc", "--dev", "/dev", "--dir", HOME, "--dir", "/tmp"]
        own = [Mount(SERVER, "/engram/server.py"), Mount(self._bin, "/engram/bin")]
        own += [Mount(ETC / name, f"/etc/{name}") for name in ("passwd", "group", "hosts")]
        mounts = [*_system_mounts(), *own, *self.mounts]
        steps = [
            (m.target, ["--bind" if m.writable else "--ro-bind", str(m.source), m.target]) for m in mounts
        ]
        steps += [(target, ["--tmpfs", target]) for target in self._masks(mounts)]
        for _, step in sorted(steps, key=lambda step: len(Path(step[0]).parts)):
            words += step
        return words

    def _masks(self, mounts: Sequence[Mount]) -> Iterator[str]:
        hidden = {str(path.resolve()) for path in (*_always_hidden(), *self.hidden) if path.is_dir()}
        for mount in mounts:
            source = str(mount.source.resolve())
            yield from (
                mount.target + path.removeprefix(source) for path in hidden if path.startswith(source + "/")
            )

    def server(self) -> list[str]:
        script = "/engram/server.py" if self.kind == "bwrap" else str(SERVER)
        limits = (self.limits.memory_mb * 2**20, self.limits.processes, self.limits.file_mb * 2**20)
        return [str(base_python()), "-I", "-S", script, *map(str, limits)]
