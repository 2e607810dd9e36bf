"""Remembered results, kept as files, and their all-or-nothing delivery to the project."""

import fcntl
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path

from plumbing import data_dir, now

Marks = dict[str, str]  # by path; a mark is a digest, with "x" after it for an executable


def digest(value: object) -> str:
    return sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def examine(file: Path) -> tuple[str, bytes]:
    """A file's mark and bytes. The mark is empty if there is no such file."""
    if not file.is_file():
        return "", b""
    data = file.read_bytes()
    return sha256(data).hexdigest() + ("x" if file.stat().st_mode & 0o100 else ""), data


def lay(file: Path, mark: str, data: bytes) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(data)
    file.chmod(0o755 if mark.endswith("x") else 0o644)


def discard(folder: Path) -> None:
    import shutil  # slow to import, and a build with nothing to do never gets here

    shutil.rmtree(folder, ignore_errors=True)


class Shelf:
    def __init__(self) -> None:
        self.root = data_dir().resolve()
        self.pending = self.root / "delivery.json"
        for part in ("blobs", "results", "locks", "scratch"):
            (self.root / part).mkdir(exist_ok=True)

    @contextmanager
    def lock(self, *name: str, mode: int = fcntl.LOCK_EX) -> Iterator[None]:
        """The kernel lets go when the holder dies."""
        descriptor = os.open(self.root / "locks" / digest(name), os.O_CREAT, 0o644)
        try:
            fcntl.flock(descriptor, mode)
            yield
        finally:
            os.close(descriptor)

    def scratch(self) -> Path:
        return self.root / "scratch" / os.urandom(12).hex()

    def _swap_in(self, file: Path, data: bytes, mark: str = "") -> None:
        draft = self.scratch()
        lay(draft, mark, data)
        file.parent.mkdir(parents=True, exist_ok=True)
        draft.replace(file)

    def blob(self, mark: str) -> bytes:
        return (self.root / "blobs" / mark).read_bytes()

    def keep(self, mark: str, data: bytes) -> None:
        self._swap_in(self.root / "blobs" / mark, data)

    def recall(self, recipe: str) -> Marks:
        record = self.root / "results" / recipe
        return json.loads(record.read_bytes())["marks"] if record.exists() else {}

    def note_use(self, recipe: str, marks: Marks) -> None:
        record = {"marks": marks, "used": now().timestamp()}
        self._swap_in(self.root / "results" / recipe, json.dumps(record).encode())

    def delivered(self, marks: Marks) -> bool:
        return all(examine(Path(path))[0] == mark for path, mark in marks.items())

    def deliver(self, marks: Marks) -> None:
        with self.lock("delivery"):
            self._finish_delivery()
            self._swap_in(self.pending, json.dumps(marks).encode())
            self._finish_delivery()

    def repair(self) -> None:
        with self.lock("delivery"):
            self._finish_delivery()

    def _finish_delivery(self) -> None:
        if self.pending.exists():
            for path, mark in json.loads(self.pending.read_bytes()).items():
                self._swap_in(Path(path), self.blob(mark), mark)
            self.pending.unlink()

    def prune(self, days: int) -> int:
        """Records go before blobs, so a kill leaves no record without its content."""
        forgotten, wanted, present = 0, set(), now().timestamp()
        for file in list((self.root / "results").iterdir()):
            record = json.loads(file.read_bytes())
            if present - record["used"] > days * 86400:
                file.unlink()
                forgotten += 1
            else:
                wanted.update(record["marks"].values())
        for file in list((self.root / "blobs").iterdir()):
            if file.name not in wanted:
                file.unlink()
        discard(self.root / "scratch")
        (self.root / "scratch").mkdir(exist_ok=True)
        return forgotten
