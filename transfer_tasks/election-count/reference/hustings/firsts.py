# engram-canary-ffd2e3b5-d94f-4f2b-a7fb-1b8d3c3934b0
"""Who holds each box's papers in the first round, brought up to date from when it was last asked."""

import json
import os
import zlib
from contextlib import suppress

from hustings import workings
from hustings.contests import revision_if_kept
from hustings.marks import BAR
from hustings.piles import scratch_path
from hustings.views import BORN_BETWEEN, DIED_BETWEEN, View

Firsts = dict[str, dict[str, int]]  # papers by box and holder; the holder of invalid ones is ""


def _add(view: View, firsts: Firsts, sign: int, column: str, source: str, *values: int) -> None:
    for box, paper in view.db.run(f"SELECT box, {column} FROM {source} AND {column} NOT NULL", *values):
        holder = paper.lstrip(view.revision.withdrawn)[:1].strip(BAR)
        held = firsts.setdefault(box, {})
        held[holder] = held.get(holder, 0) + sign
        if not held[holder]:
            del held[holder]
        if not held:
            del firsts[box]


def _recall(view: View, path: str) -> tuple[int, Firsts] | None:
    with suppress(FileNotFoundError, zlib.error), open(path, "rb") as file:
        number, firsts = json.loads(zlib.decompress(file.read()))
        then = revision_if_kept(view.db, view.contest, number)
        if then and abs(then.churn - view.revision.churn) <= view.revision.papers:
            return number, firsts
    return None


def _keep(view: View, path: str, firsts: Firsts) -> None:
    os.makedirs(os.path.dirname(path), exist_ok=True)
    draft = scratch_path()
    with open(draft, "wb") as file:
        file.write(zlib.compress(json.dumps([view.revision.number, firsts]).encode()))
    with suppress(FileNotFoundError):  # a `shred` took the draft for litter
        os.rename(draft, path)


def firsts_of(view: View) -> Firsts:
    contest, number = view.contest.id, view.revision.number
    name = f"{view.petition}-{view.revision.withdrawn.encode().hex()}"
    path = os.path.join(workings.firsts_folder(view.contest), name)
    then, firsts = _recall(view, path) or (None, {})
    if then is None:
        every = "papers INDEXED BY by_death WHERE contest = ?1 AND died > ?2 AND born <= ?2"
        _add(view, firsts, 1, "marks", every, contest, number)
    else:
        sign = 1 if then < number else -1
        _add(view, firsts, sign, "marks", BORN_BETWEEN, contest, *sorted((then, number)))
        _add(view, firsts, -sign, "marks", DIED_BETWEEN, contest, *sorted((then, number)))
    if then != number:
        _keep(view, path, firsts)
    _add(view, firsts, 1, "marks", "findings WHERE petition = ?", view.petition)
    _add(view, firsts, -1, "was", "findings WHERE petition = ?", view.petition)
    return firsts
