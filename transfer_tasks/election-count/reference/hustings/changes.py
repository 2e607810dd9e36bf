# engram-canary-ffd2e3b5-d94f-4f2b-a7fb-1b8d3c3934b0
"""The commands that alter what is held. Each runs while no other change does."""

from collections.abc import Callable

from hustings import journal, petitions, shredding, staging, striking
from hustings.contests import find_contest, labelled, set_up
from hustings.counting import result_of, store_declared
from hustings.database import Database
from hustings.history import Effects
from hustings.marks import readings_of
from hustings.official import up_to_date
from hustings.refusal import Answer, Refusal
from hustings.views import View, view_at, view_in
from hustings.words import Words, as_moment

MOST_SEATS, MOST_CANDIDATES = 6, 60


def contest(db: Database, words: Words) -> Answer:
    name, seats, candidates = words.name(), words.number(1, MOST_SEATS), words.remaining_names()
    if not 0 < len(candidates) <= MOST_CANDIDATES or len(set(candidates)) < len(candidates):
        raise Refusal("usage")
    with db.transaction():
        set_up(db, name, seats, candidates)
    return {"contest": name}


def _alter_papers(db: Database, name: str, petition: str | None, stage: Callable[[View], Effects]) -> int:
    if petition is None:
        with up_to_date(db, name) as official:
            return official.change(stage)
    with db.transaction():
        court = view_in(db, find_contest(db, name), petition)
        staging.clear(db)
        stage(court)
        petitions.record_findings(court)
    return court.revision.number


def _take_file(db: Database, words: Words, amending: bool) -> Answer:
    name, path = words.name(), words.word()
    words.end()
    answer: Answer = {}

    def stage(view: View) -> Effects:
        answer["papers"] = staging.put_file(view, path, amending)
        return Effects()

    answer["revision"] = _alter_papers(db, name, words.petition, stage)
    return answer


def load(db: Database, words: Words) -> Answer:
    return _take_file(db, words, amending=False)


def amend(db: Database, words: Words) -> Answer:
    return _take_file(db, words, amending=True)


def rule(db: Database, words: Words) -> Answer:
    name, box, serial, chosen = words.name(), words.name(), words.number(1), words.number()
    words.end()

    def stage(view: View) -> Effects:
        readings = readings_of(view.paper(box, serial))
        if len(readings) == 1:
            raise Refusal("conflict")
        if not 1 <= chosen <= len(readings):
            raise Refusal("unknown")
        staging.put(db, [(box, serial, readings[chosen - 1])])
        journal.note_staged(view, journal.RULE)
        return Effects()

    return {"revision": _alter_papers(db, name, words.petition, stage)}


def _set_standing(db: Database, words: Words, stands: bool) -> Answer:
    name, candidate = words.name(), words.name()
    words.end()

    def stage(view: View) -> Effects:
        mark = view.contest.marks.get(candidate)
        if mark is None:
            raise Refusal("unknown")
        withdrawn = view.revision.withdrawn.replace(mark, "") + ("" if stands else mark)
        if len(withdrawn) == len(view.contest.candidates):
            raise Refusal("conflict")
        journal.note_standing(view, mark, stands)
        return Effects(withdrawn="".join(sorted(withdrawn)))

    with up_to_date(db, name) as official:
        return {"revision": official.change(stage)}


def withdraw(db: Database, words: Words) -> Answer:
    return _set_standing(db, words, stands=False)


def reinstate(db: Database, words: Words) -> Answer:
    return _set_standing(db, words, stands=True)


def declare(db: Database, words: Words) -> Answer:
    name, label = words.name(), words.name()
    words.end()
    with up_to_date(db, name) as official, db.transaction():
        view = official.view()
        number = view.revision.number
        if labelled(db, view.contest, label) not in (None, number):
            raise Refusal("conflict")
        result = result_of(view)
        store_declared(view, result)
        db.run("INSERT OR IGNORE INTO labels VALUES (?, ?, ?)", view.contest.id, label, number)
    return {"revision": number, "elected": view.contest.names(result.elected)}


def shelve(db: Database, words: Words) -> Answer:
    name = words.name()
    words.end()
    with up_to_date(db, name, joining=True) as official:
        return {"revision": official.view().revision.number}


def pull(db: Database, words: Words) -> Answer:
    name = words.name()
    words.end()
    with up_to_date(db, name) as official:
        view = official.view()
    if not view.contest.shelved:
        raise Refusal("conflict")
    return {"revision": view.revision.number}


def petition(db: Database, words: Words) -> Answer:
    name, title = words.name(), words.name()
    words.end()
    with db.transaction():
        base = view_at(db, find_contest(db, name), words.moment)
        petitions.start(base, title)
    return {"revision": base.revision.number}


def dismiss(db: Database, words: Words) -> Answer:
    name, title = words.name(), words.name()
    words.end()
    with db.transaction():
        court = view_in(db, find_contest(db, name), title)
        petitions.close(db, court.petition)
    return {"revision": court.contest.newest}


def uphold(db: Database, words: Words) -> Answer:
    name, title = words.name(), words.name()
    words.end()

    def stage(view: View) -> Effects:
        court = view_in(db, view.contest, title)
        petitions.stage_findings(court, view)
        journal.note_uphold(court)
        return Effects(closes=court.petition)

    with up_to_date(db, name) as official:
        return {"revision": official.change(stage)}


def _set_struck(db: Database, words: Words, struck: bool) -> Answer:
    name, moment = words.name(), as_moment(words.word())
    words.end()

    def stage(view: View) -> Effects:
        deed = striking.deed_that_made(db, view.contest, moment)
        replay = striking.Replay(db, view.contest)
        withdrawn = replay.set_omitted(deed, struck)
        replay.stage_concerned()
        return Effects(withdrawn=withdrawn, reconsiders=deed)

    with up_to_date(db, name) as official:
        return {"revision": official.change(stage)}


def strike(db: Database, words: Words) -> Answer:
    return _set_struck(db, words, struck=True)


def unstrike(db: Database, words: Words) -> Answer:
    return _set_struck(db, words, struck=False)


def shred(db: Database, words: Words) -> Answer:
    name = words.name()
    words.end()
    with up_to_date(db, name) as official:
        pulled = official.view().contest
    return {"revision": pulled.newest, "kept": shredding.shred(db, pulled)}
