# engram-canary-ffd2e3b5-d94f-4f2b-a7fb-1b8d3c3934b0
"""From words to a printed answer."""

import json
import sys
from collections.abc import Callable

from hustings import changes, questions
from hustings.contests import find_contest
from hustings.database import Database
from hustings.intake import intake
from hustings.official import our_turn
from hustings.refusal import Answer, Refusal
from hustings.views import View, view_at, view_in
from hustings.words import Words

Command = Callable[[Database, Words], Answer]

CHANGES: dict[str, tuple[Command, tuple[str, ...]]] = {
    "contest": (changes.contest, ()),
    "load": (changes.load, ("--in",)),
    "amend": (changes.amend, ("--in",)),
    "rule": (changes.rule, ("--in",)),
    "withdraw": (changes.withdraw, ()),
    "reinstate": (changes.reinstate, ()),
    "declare": (changes.declare, ()),
    "shelve": (changes.shelve, ()),
    "pull": (changes.pull, ()),
    "petition": (changes.petition, ("--at",)),
    "dismiss": (changes.dismiss, ()),
    "uphold": (changes.uphold, ()),
    "shred": (changes.shred, ()),
    "strike": (changes.strike, ()),
    "unstrike": (changes.unstrike, ()),
    "intake": (intake, ()),
}
ABOUT_A_CONTEST: dict[str, Command] = {"status": questions.status, "compare": questions.compare}
ABOUT_A_VIEW: dict[str, Callable[[View, Words], Answer]] = {
    "boxes": questions.boxes,
    "papers": questions.papers,
    "count": questions.count,
    "share": questions.share,
    "trace": questions.trace,
    "doubts": questions.doubts,
    "outcomes": questions.outcomes,
    "margin": questions.margin,
    "matter": questions.matter,
    "areas": questions.areas,
}


def _ask_about_a_view(db: Database, verb: str, rest: list[str]) -> Answer:
    words = Words(rest, ("--at", "--in", *(("--after", "--limit") if verb == "papers" else ())))
    name, moment, petition = words.name(), words.moment, words.petition
    with db.transaction():
        contest = find_contest(db, name)
        view = view_in(db, contest, petition) if petition else view_at(db, contest, moment)
        return {"revision": view.revision.number, **ABOUT_A_VIEW[verb](view, words)}


def _dispatch(db: Database, verb: str, rest: list[str]) -> Answer:
    if verb in ABOUT_A_VIEW:
        return _ask_about_a_view(db, verb, rest)
    if verb in ABOUT_A_CONTEST:
        words = Words(rest, ())
        with db.transaction():
            return ABOUT_A_CONTEST[verb](db, words)
    if verb not in CHANGES:
        raise Refusal("usage")
    command, options = CHANGES[verb]
    words = Words(rest, options)
    with our_turn(db):
        return command(db, words)


def _obey(db: Database, line: list[str]) -> bool:
    """Print the answer, and tell whether it was a refusal."""
    try:
        answer = _dispatch(db, line[0] if line else "", line[1:])
    except Refusal as refusal:
        answer = refusal.answer
    print(json.dumps(answer), flush=True)
    return "error" in answer


def main(arguments: list[str]) -> int:
    db = Database()
    try:
        if arguments != ["batch"]:
            return int(_obey(db, arguments))
        for raw in sys.stdin.buffer:
            if line := [word.decode(errors="replace") for word in raw.split()]:
                _obey(db, line)
        return 0
    finally:
        db.close()
