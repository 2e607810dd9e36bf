# engram-canary-ffd2e3b5-d94f-4f2b-a7fb-1b8d3c3934b0
"""The commands that only look. Each runs in one read transaction."""

import itertools

from hustings import journal
from hustings.areas import divide
from hustings.contests import find_contest, find_revision
from hustings.counting import result_of
from hustings.database import Database
from hustings.firsts import firsts_of
from hustings.margins import smallest_upset, swap_margin
from hustings.marks import ranking_of, readings_of
from hustings.outcomes import possible_winners
from hustings.piles import Piles
from hustings.refusal import Answer
from hustings.rulebook import ELECT, follow, trace_paper
from hustings.views import View, differing
from hustings.words import Words, as_moment

PAGE, LONGEST_PAGE = 100, 1000


def _by_name(view: View, tallies: dict[str, int]) -> dict[str, int]:
    return {view.contest.name_of(mark): tally for mark, tally in tallies.items()}


def _readings(view: View, paper: str) -> list[list[str]]:
    return [view.contest.names(reading) for reading in readings_of(paper)]


def boxes(view: View, words: Words) -> Answer:
    words.end()
    return {"boxes": view.sizes()}


def papers(view: View, words: Words) -> Answer:
    box = words.name()
    words.end()
    limit = words.option("--limit", PAGE, 1, LONGEST_PAGE)
    rows = list(itertools.islice(view.box(box, words.option("--after", 0)), limit + 1))
    page = [(serial, _readings(view, paper)) for serial, paper in rows[:limit]]
    return {
        "papers": [{"serial": serial, "ranking": each[0], "readings": each} for serial, each in page],
        "more": len(rows) > limit,
    }


def count(view: View, words: Words) -> Answer:
    words.end()
    result = result_of(view)
    rounds = [
        {
            **each._asdict(),
            "tallies": _by_name(view, each.tallies),
            "action": "elect" if each.action == ELECT else "exclude",
            "candidate": view.contest.name_of(each.candidate),
        }
        for each in result.rounds
    ]
    return {**result._asdict(), "elected": view.contest.names(result.elected), "rounds": rounds}


def share(view: View, words: Words) -> Answer:
    box = words.name()
    words.end()
    piles = Piles(((paper,) for _, paper in view.box(box)), view.revision.withdrawn)
    return {
        "rounds": [
            {"tallies": _by_name(view, table.tallies), "exhausted": table.exhausted}
            for table in follow(result_of(view), piles.deal)
        ]
    }


def trace(view: View, words: Words) -> Answer:
    box, serial = words.name(), words.number(1)
    words.end()
    ranking = ranking_of(view.paper(box, serial))
    return {
        "rounds": [
            {"holder": holder and view.contest.name_of(holder), "value": value}
            for holder, value in trace_paper(result_of(view), ranking)
        ]
    }


def doubts(view: View, words: Words) -> Answer:
    words.end()
    return {
        "doubts": [
            {"box": box, "serial": serial, "readings": _readings(view, paper)}
            for box, serial, paper in view.doubtful()
        ]
    }


def outcomes(view: View, words: Words) -> Answer:
    words.end()
    ways, winners = possible_winners(view)
    named = sorted(sorted(map(view.contest.name_of, marks)) for marks in winners)
    return {
        "ways": ways,
        "outcomes": named,
        "sure": [name for name in named[0] if all(name in each for each in named)],
    }


def margin(view: View, words: Words) -> Answer:
    words.end()
    return {"margin": swap_margin(result_of(view), view.contest.seats)}


def matter(view: View, words: Words) -> Answer:
    words.end()
    doubtful = view.doubtful()
    upset = smallest_upset(result_of(view), view.contest.seats, [readings_of(row[2]) for row in doubtful])
    named = [{"box": box, "serial": serial} for box, serial, _ in doubtful]
    return {
        "fewest": upset.fewest,
        "papers": [named[paper] for paper in sorted(upset.papers)],
        "example": [{**named[paper], "reading": reading + 1} for paper, reading in upset.example],
    }


def areas(view: View, words: Words) -> Answer:
    least, percent = words.number(1), words.number(50, 100)
    words.end()
    division = divide(firsts_of(view), least, percent)
    return {
        "areas": division
        and [{"first": first, "last": last, "valid": valid} for first, last, valid in division]
    }


def status(db: Database, words: Words) -> Answer:
    contest = find_contest(db, words.name())
    words.end()
    return {
        "revision": contest.newest,
        "withdrawn": contest.names(find_revision(db, contest).withdrawn),
        "declared": dict(db.run("SELECT label, revision FROM labels WHERE contest = ?", contest.id)),
        "petitions": dict(db.run("SELECT name, base FROM petitions WHERE contest = ?", contest.id)),
        "struck": journal.struck(db, contest),
    }


def compare(db: Database, words: Words) -> Answer:
    name, moments = words.name(), (as_moment(words.word()), as_moment(words.word()))
    words.end()
    contest = find_contest(db, name)
    one, other = (find_revision(db, contest, moment).number for moment in moments)
    return {"boxes": differing(db, contest, one, other)}
