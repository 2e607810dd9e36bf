"""Running chains of commands, and making and comparing folders."""

import errno  # from stage 5
import io  # from stage 6
import json
import os  # from stage 5
import random
import tarfile  # from stage 6

from testkit import eventually  # from stage 5

KIB, MIB = 2**10, 2**20


def words(commands):
    return " + ".join(commands).split()


def answers(result, count):
    lines = result.stdout.splitlines()
    assert len(lines) == count, f"expected {count} lines, got {result!r}"
    return [json.loads(line) for line in lines]


def attempt(bench, *commands):
    return answers(bench.run(*words(commands)), len(commands))


def do(bench, *commands):
    """The answers to commands that must all succeed."""
    result = bench.run(*words(commands))
    assert result.code == 0, f"{commands}: {result!r}"
    return answers(result, len(commands))


def errors(bench, *commands):
    return [answer.get("error") for answer in attempt(bench, *commands)]


def names(listing):
    return [entry["snapshot"] for entry in listing["snapshots"]]


def noise(seed, size):
    return random.Random(seed).randbytes(size)


def fill(bench, folder, files):
    for name, content in files.items():
        bench.write(f"{folder}/{name}", content)
    return files


def contents(bench, folder):
    """Its regular files."""
    top = bench.files / folder
    assert top.is_dir(), f"there is no folder {folder}"
    found = (path for path in top.rglob("*") if path.is_file() and not path.is_symlink())
    return {str(path.relative_to(top)): path.read_bytes() for path in found}


def vault_size(bench):
    return sum(path.lstat().st_size for path in bench.data.rglob("*") if not path.is_dir())


def tarball(*members):  # from stage 6
    """Each is (name, bytes) for a file, or (name, {TarInfo attribute: value})."""
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w", format=tarfile.GNU_FORMAT) as tar:
        for name, what in members:
            info = tarfile.TarInfo(name)
            info.mtime, info.mode = 1_800_000_000, 0o640
            for key, value in (what if isinstance(what, dict) else {"size": len(what)}).items():
                setattr(info, key, value)
            tar.addfile(info, None if isinstance(what, dict) else io.BytesIO(what))
    return buffer.getvalue()


class Dump:  # from stage 5
    """A database that writes into a pipe, and the drain that reads it."""

    def __init__(self, bench, set_name, pipe="pipe"):
        self.path = bench.files / pipe
        os.mkfifo(self.path)
        self.process = bench.start("drain", set_name, "dump.sql", pipe)
        self.handle = eventually(self._connect, "the drain to open its pipe")

    def _connect(self):
        assert self.process.running, self.process.wait()
        try:
            return os.open(self.path, os.O_WRONLY | os.O_NONBLOCK)
        except OSError as error:
            if error.errno != errno.ENXIO:
                raise
            return None

    def send(self, content):
        """Returns when the drain has read all of it but a pipe's capacity."""
        os.set_blocking(self.handle, True)
        with open(self.handle, "wb", closefd=False) as pipe:
            pipe.write(content)

    def end(self):
        os.close(self.handle)
        self.result = self.process.wait()
        return self.result.json()
