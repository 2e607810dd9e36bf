# engram-canary-ffd2e3b5-d94f-4f2b-a7fb-1b8d3c3934b0
"""A change to the official papers, made in the database and on the shelf as one.

The moment of such a change is the rename that gives the shelf its new index. Before it, the whole change
is stored as a promise. The index is drafted in our own folder, where no clerk can touch it, so after a kill
the draft tells which side of that moment we died on, whatever has been done to the shelf since.
"""

import itertools
import json
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from hustings import journal, staging, striking
from hustings.contests import find_contest
from hustings.database import FOREVER, Database, in_folder
from hustings.history import Bookmark, Effects, record
from hustings.marks import ranking_sql
from hustings.shelf import Shelf, held_shelf
from hustings.views import View, view_at

INDEX_DRAFT = "index.draft"
Outgoing = Iterable[tuple[str, int, str | None]]  # box, serial and ranking, by box


class Official:
    def __init__(self, db: Database, name: str, shelf: Shelf | None) -> None:
        self._db = db
        self._name = name
        self._shelf = shelf

    def view(self) -> View:
        return view_at(self._db, find_contest(self._db, self._name))

    def change(self, stage: Callable[[View], Effects]) -> int:
        """Carry out what `stage` puts together, and give the revision that the contest is then at."""
        with self._db.transaction():
            view = self.view()
            staging.clear(self._db)
            effects = stage(view)
            staging.note_what_was(view)
            staging.drop_unchanged(self._db)
            written = self._write_sheets(self._altered_rankings()) if self._shelf else {}
            if not written:
                return record(self._db, view.contest, effects)
            self._promise(effects._replace(bookmarks=written))
        return self._carry_out()

    def pull(self) -> int:
        """If the contest is only now joining, the boxes that the shelf lacks go the other way."""
        assert self._shelf is not None
        with self._db.transaction():
            view = self.view()
            joining = not view.contest.shelved
            staging.clear(self._db)
            read = self._shelf.stage_news(view)
            staging.note_what_was(view)
            staging.drop_same_rankings(self._db)
            journal.note_pull(view)
            written = self._write_sheets(self._unlisted_papers(view)) if joining else {}
            effects = Effects(shelves=joining, bookmarks=read | written)
            if not written:
                return record(self._db, view.contest, effects)
            self._promise(effects)
        return self._carry_out()

    def _altered_rankings(self) -> Outgoing:
        return self._db.run(
            f"""SELECT box, serial, {ranking_sql("marks")} FROM staged
            WHERE NOT {staging.SHOWS_ALIKE} ORDER BY box, serial"""
        )

    def _unlisted_papers(self, view: View) -> Outgoing:
        assert self._shelf is not None
        for box in sorted(view.sizes().keys() - self._shelf.listed.keys()):
            yield from self._db.run(
                f"""SELECT box, serial, {ranking_sql("marks")} FROM papers INDEXED BY by_serial
                WHERE contest = ? AND box = ? AND died = ?""",
                *(view.contest.id, box, FOREVER),
            )

    def _write_sheets(self, outgoing: Outgoing) -> dict[str, Bookmark | None]:
        assert self._shelf is not None
        return {
            box: self._shelf.append(box, ((serial, ranking) for _, serial, ranking in rows))
            for box, rows in itertools.groupby(outgoing, key=lambda row: row[0])
        }

    def _promise(self, effects: Effects) -> None:
        assert self._shelf is not None
        self._shelf.write_index(in_folder(INDEX_DRAFT))
        self._db.run("INSERT INTO promised VALUES (?, ?)", self._name, json.dumps(effects))
        self._db.run("INSERT INTO promised_papers SELECT * FROM staged")

    def _carry_out(self) -> int:
        assert self._shelf is not None
        os.rename(in_folder(INDEX_DRAFT), self._shelf.index_path)
        _settle_promise(self._db)
        return self.view().revision.number


def _abandon(db: Database, name: str, effects: Effects) -> None:
    contest = find_contest(db, name)
    journal.drop_unconfirmed(db, contest)
    if effects.reconsiders is not None:
        striking.take_back(db, contest, effects.reconsiders)


def _settle_promise(db: Database) -> None:
    promise = db.row("SELECT contest, effects FROM promised")
    if promise is None:
        return
    with db.transaction():
        if not os.path.exists(in_folder(INDEX_DRAFT)):
            staging.clear(db)
            db.run("INSERT INTO staged SELECT * FROM promised_papers")
            record(db, find_contest(db, promise[0]), Effects(*json.loads(promise[1])))
        else:
            _abandon(db, promise[0], Effects(*json.loads(promise[1])))
        db.run("DELETE FROM promised")
        db.run("DELETE FROM promised_papers")


@contextmanager
def our_turn(db: Database) -> Iterator[None]:
    """Every change runs in here, once whatever a killed one left has been settled."""
    with db.turn_to_write():
        _settle_promise(db)
        yield


@contextmanager
def up_to_date(db: Database, name: str, joining: bool = False) -> Iterator[Official]:
    """A contest's official papers, pulled first if it has a shelf, which is then held to the end."""
    contest = find_contest(db, name)
    if not (contest.shelved or joining):
        yield Official(db, name, None)
        return
    with held_shelf(db, contest) as shelf:
        official = Official(db, name, shelf)
        if shelf.has_news or not contest.shelved:
            official.pull()
        yield official
