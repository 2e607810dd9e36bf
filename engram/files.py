"""Reading people's files, and handling folders that an agent has had its hands on."""

import codecs
import contextlib
import os
import resource
import shutil
import stat
import tempfile
import tomllib
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any

from engram.errors import InputError

MAX_TEXT_BYTES = 2**20
MAX_DEPTH = 64


def read_bytes(path: Path, limit: int, advice: str = "") -> bytes:
    """`advice` ends the error for a file over the limit."""
    try:
        with path.open("rb") as file:
            raw = file.read(limit + 1)
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from None
    if len(raw) > limit:
        raise InputError(f"{path} is larger than the limit of {limit:,} bytes. {advice}".rstrip())
    return raw


def read_text(path: Path, limit: int = MAX_TEXT_BYTES) -> str:
    """UTF-8, or UTF-16 with its mark, with any line endings."""
    raw = read_bytes(path, limit)
    try:
        text = raw.decode(
            "utf-16" if raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else "utf-8-sig"
        )
    except UnicodeDecodeError as error:
        line = raw.count(b"\n", 0, error.start) + 1
        raise InputError(f"{path}, line {line}: not UTF-8 text. Save it as UTF-8.") from None
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(read_text(path))
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path} is not valid TOML: {error}.") from None
    except RecursionError:
        raise InputError(f"{path} is nested too deeply.") from None


def write_atomically(path: Path, content: bytes, *, durable: bool = True) -> None:
    """Readers see the old content or the new, whenever the writer dies."""
    draft = path.with_name(f".{path.name}.{os.urandom(4).hex()}")
    try:
        with draft.open("xb") as file:
            file.write(content)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


class TooLarge(InputError):
    """A folder is past a stated limit."""


def walk(root: Path, skip: Collection[str] = ()) -> Iterator[tuple[str, os.stat_result]]:
    """Files, folders and links below `root`, parents first, in one order on every machine.

    Links are never followed. Sockets, pipes, __pycache__ and the names in `skip` are left out.
    A name that starts with a slash is left out at the top alone.
    """

    def below(prefix: str, depth: int) -> Iterator[tuple[str, os.stat_result]]:
        if depth > MAX_DEPTH:
            raise TooLarge(f"{root / prefix} is nested more than {MAX_DEPTH} folders deep.")
        for name in sorted(set(os.listdir(root / prefix)).difference(skip)):
            if f"/{prefix}{name}" in skip:
                continue
            try:
                status = (root / prefix / name).lstat()
            except FileNotFoundError:
                continue
            if stat.S_ISREG(status.st_mode) or stat.S_ISLNK(status.st_mode):
                yield prefix + name, status
            elif stat.S_ISDIR(status.st_mode) and name != "__pycache__":
                yield prefix + name, status
                yield from below(f"{prefix}{name}/", depth + 1)

    return below("", 0)


def files_in(root: Path) -> list[str]:
    """The plain files below `root`; none when it does not exist."""
    return [name for name, status in walk(root) if stat.S_ISREG(status.st_mode)] if root.is_dir() else []


def make_way(root: Path, name: str) -> Path:
    """A free path below `root`. What stood there goes, and so does any link on the way to it."""
    *folders, last = Path(name).parts
    for folder in folders:
        root = root / folder
        if root.is_symlink() or not root.is_dir():
            root.unlink(missing_ok=True)
            root.mkdir()
        root.chmod(root.stat().st_mode | stat.S_IRWXU)
    remove(root / last)
    return root / last


def copy_file(source: Path, root: Path, name: str) -> None:
    target = make_way(root, name)
    shutil.copyfile(source, target)
    target.chmod(0o755 if source.stat().st_mode & stat.S_IXUSR else 0o644)


def lay_over(source: Path, target: Path) -> None:
    """Copy what `walk` finds in `source`, if it exists, into `target`."""
    target.mkdir(parents=True, exist_ok=True)
    if not source.is_dir():
        return
    for name, status in walk(source):
        if stat.S_ISLNK(status.st_mode):
            make_way(target, name).symlink_to(os.readlink(source / name))
        elif stat.S_ISREG(status.st_mode):
            copy_file(source / name, target, name)
        elif (target / name).is_symlink() or not (target / name).is_dir():
            make_way(target, name).mkdir()


def reclaim(root: Path) -> None:
    """Give the owner back the rights that a program took away below `root`."""
    root.chmod(root.stat().st_mode | stat.S_IRWXU)
    for name, status in walk(root):
        needed = stat.S_IRWXU if stat.S_ISDIR(status.st_mode) else stat.S_IRUSR
        if status.st_mode & needed != needed:
            (root / name).chmod(status.st_mode | needed)


def remove(path: Path) -> None:
    if path.is_symlink() or not path.is_dir():
        path.unlink(missing_ok=True)
        return
    with contextlib.suppress(RecursionError):
        shutil.rmtree(path, ignore_errors=True)
        if path.exists():
            with contextlib.suppress(OSError, TooLarge):
                reclaim(path)
            shutil.rmtree(path, ignore_errors=True)


def short_temporary_root() -> Path:
    """Sockets live in scratch folders, and a socket's path must stay under 108 bytes."""
    usual = Path(tempfile.gettempdir()).resolve()
    return usual if len(bytes(usual)) <= 16 else Path("/tmp").resolve()


@contextlib.contextmanager
def scratch_folder(parent: Path | None = None) -> Iterator[Path]:
    folder = Path(tempfile.mkdtemp(prefix="" if parent else "engram-", dir=parent or short_temporary_root()))
    try:
        yield folder
    finally:
        remove(folder)


def private_folder(name: str) -> Path:
    """A scratch folder that a resume can find again, to clear what a crash left in it."""
    folder = short_temporary_root() / name
    folder.mkdir(mode=0o700, exist_ok=True)
    if folder.is_symlink() or folder.stat().st_uid != os.getuid():
        raise InputError(f"{folder} belongs to someone else. Remove it, or set TMPDIR to another folder.")
    return folder


def raise_open_file_limit() -> None:
    """The usual 1,024 would not last for a hundred trajectories."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = 65536 if hard == resource.RLIM_INFINITY else min(hard, 65536)
    with contextlib.suppress(ValueError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))
