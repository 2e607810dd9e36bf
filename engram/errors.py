"""The errors that end a command with a message in place of a traceback."""

import errno
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pydantic import ValidationError


class EngramError(Exception):
    """Its text names the cause and, where there is one, the fix."""

    exit_status = 2


class InputError(EngramError):
    """Bad usage or a bad file."""


class CheckFailed(EngramError):
    """A check said no: a leak, an unproven task."""

    exit_status = 1


class RunStopped(EngramError):
    """The run cannot go on for now, and can be resumed: a bad key, no credit, a full disk."""

    exit_status = 3


def in_words(error: OSError) -> EngramError:
    place = f"{error.filename}: " if error.filename else ""
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        return RunStopped(f"{place}the disk is full. Free some space; nothing that was saved is lost.")
    return InputError(f"{place}{error.strerror or error}.")


def explain(error: "ValidationError") -> str:
    """A validation error in the words of the file's own keys."""
    problems = []
    for problem in error.errors():
        place = ".".join(str(part + 1 if isinstance(part, int) else part) for part in problem["loc"])
        cause = {"extra_forbidden": "unknown key", "missing": "is missing"}.get(
            problem["type"], problem["msg"].removeprefix("Value error, ")
        )
        problems.append(f"{place}: {cause}" if place else cause)
    return "; ".join(problems)
