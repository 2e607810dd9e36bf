"""Whole files, and the error that every module raises."""

import os


class Stop(Exception):
    """Its argument is the word to print."""


def slurp(path: str) -> bytes:
    with open(path, "rb") as source:
        return source.read()


def swap_in(path: str, content: bytes) -> None:
    folder, name = os.path.split(path)
    draft = os.path.join(folder, f".{name}.draft")
    with open(draft, "wb") as target:
        target.write(content)
        target.flush()
        os.fsync(target.fileno())
    os.replace(draft, path)
