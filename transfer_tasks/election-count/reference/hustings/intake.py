# engram-canary-ffd2e3b5-d94f-4f2b-a7fb-1b8d3c3934b0
"""Takes each file that the scanners drop, exactly once.

A file is first moved to inbox/.claimed/CONTEST/N/, out of the scanners' reach, where N is the number that it
will have among the contest's arrivals. The contest's own count of arrivals rises with the change itself, so
it tells whether a claimed file has taken effect.
"""

import os
from collections.abc import Iterator

from hustings import staging
from hustings.contests import contest_if_any, find_contest
from hustings.database import Database, in_folder
from hustings.history import Effects
from hustings.official import up_to_date
from hustings.refusal import Answer, Refusal
from hustings.views import View
from hustings.words import NAME, Words

WORTH_ANOTHER_TRY = ("busy", "damaged")
CLAIMED = os.path.join("inbox", ".claimed")


def _entries(*parts: str) -> list[str]:
    folder = in_folder(*parts)
    return sorted(os.listdir(folder)) if os.path.isdir(folder) else []


def _claims(db: Database, name: str) -> Iterator[tuple[int, str]]:
    """What an earlier run left, and then the inbox. A file is claimed only when the one before is done."""
    for number in _entries(CLAIMED, name):
        left = _entries(CLAIMED, name, number)
        if left:
            yield int(number), left[0]
        else:
            os.rmdir(in_folder(CLAIMED, name, number))
    for file in _entries("inbox", name):
        if file.endswith((".box", ".fix")) and os.path.isfile(in_folder("inbox", name, file)):
            arrival = find_contest(db, name).arrivals + 1
            os.makedirs(in_folder(CLAIMED, name, str(arrival)))
            os.rename(in_folder("inbox", name, file), in_folder(CLAIMED, name, str(arrival), file))
            yield arrival, file


def _take(db: Database, name: str, arrival: int, path: str) -> str:
    def stage(view: View) -> Effects:
        staging.put_file(view, path, amending=path.endswith(".fix"))
        return Effects(arrival=True)

    if find_contest(db, name).arrivals >= arrival:
        return "done"
    try:
        with up_to_date(db, name) as official:
            official.change(stage)
    except Refusal as refusal:
        return refusal.word
    return "done"


def _take_all(db: Database, name: str) -> Iterator[Answer]:
    for arrival, file in _claims(db, name):
        claim = in_folder(CLAIMED, name, str(arrival))
        outcome = _take(db, name, arrival, os.path.join(claim, file))
        if outcome in WORTH_ANOTHER_TRY:
            return
        tray = in_folder("done" if outcome == "done" else "bad", name)
        os.makedirs(tray, exist_ok=True)
        os.rename(os.path.join(claim, file), os.path.join(tray, file))
        os.rmdir(claim)
        yield {"contest": name, "file": file, "outcome": outcome}


def intake(db: Database, words: Words) -> Answer:
    words.end()
    names = sorted({*_entries("inbox"), *_entries(CLAIMED)})
    known = [name for name in names if NAME.fullmatch(name) and contest_if_any(db, name)]
    return {"files": [taken for name in known for taken in _take_all(db, name)]}
