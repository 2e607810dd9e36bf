# engram-canary-ffd2e3b5-d94f-4f2b-a7fb-1b8d3c3934b0
"""The flows of earlier counts, kept in plain files so that a question can save one without any lock.

A file is a fact about one revision, which never changes, so whichever of two writers wins, it is true.
"""

import json
import os
import zlib
from contextlib import suppress
from typing import NamedTuple

from hustings.contests import Contest, revision_if_kept
from hustings.database import in_folder
from hustings.piles import discard, scratch_path
from hustings.rulebook import Flow
from hustings.views import View


class Working(NamedTuple):
    path: str
    revision: int
    course: str  # up to the last round that moved papers
    distance: int  # in changed papers, from the revision that is to be counted


def _folder(contest: Contest) -> str:
    return in_folder("workings", str(contest.id))


def usable(view: View) -> list[Working]:
    """Those with the same candidates standing, nearest first."""
    folder = _folder(view.contest)
    found = []
    for name in os.listdir(folder) if os.path.isdir(folder) else []:
        path = os.path.join(folder, name)
        with suppress(FileNotFoundError, ValueError), open(path) as file:
            number, withdrawn, course = json.loads(file.readline())
            if withdrawn != view.revision.withdrawn:
                continue
            # It may be newer than this question's snapshot, or have been shredded.
            if revision := revision_if_kept(view.db, view.contest, number):
                found.append(Working(path, number, course, abs(revision.churn - view.revision.churn)))
    return sorted(found, key=lambda working: working.distance)


def read(view: View, working: Working) -> dict[str, Flow] | None:
    """None if the file has been replaced or removed since it was listed."""
    with suppress(FileNotFoundError, ValueError), open(working.path) as file:
        if json.loads(file.readline()) == [working.revision, view.revision.withdrawn, working.course]:
            flows: dict[str, Flow] = json.loads(file.readline())
            return flows
    return None


def path_for(view: View, purpose: str, course: str) -> str:
    """One file for each course and purpose, so that no user of the workings displaces another's."""
    key = f"{view.revision.withdrawn} {course}".encode()
    name = f"{purpose}-{view.petition}-{zlib.crc32(key):08x}{zlib.adler32(key):08x}"
    return os.path.join(_folder(view.contest), name)


def save(view: View, path: str, flows: dict[str, Flow]) -> None:
    heading = [view.revision.number, view.revision.withdrawn, max(flows, key=len)]
    os.makedirs(_folder(view.contest), exist_ok=True)
    draft = scratch_path()
    with open(draft, "w") as file:
        file.write(f"{json.dumps(heading)}\n{json.dumps(flows)}\n")
    with suppress(FileNotFoundError):  # a `shred` took the draft for litter
        os.rename(draft, path)


def firsts_folder(contest: Contest) -> str:
    return f"{_folder(contest)}-firsts"


def forget(contest: Contest) -> None:
    """Remove the contest's workings, and the scratch files of commands that were killed."""
    for folder in (_folder(contest), firsts_folder(contest), in_folder("workings")):
        for name in os.listdir(folder) if os.path.isdir(folder) else []:
            if os.path.isfile(path := os.path.join(folder, name)):
                discard(path)
