# engram-canary-ffd2e3b5-d94f-4f2b-a7fb-1b8d3c3934b0
"""The papers as of one revision, with a petition's findings laid over them if there is one."""

import heapq
from collections import Counter
from collections.abc import Iterable, Iterator

from hustings.contests import Contest, Revision, find_revision
from hustings.database import Database
from hustings.marks import BAR
from hustings.refusal import Refusal

Papers = Iterable[tuple[str]]
Difference = tuple[Papers, Papers]  # those that came, and those that went

BORN_BETWEEN = "papers INDEXED BY by_birth WHERE contest = ?1 AND born > ?2 AND born <= ?3 AND died > ?3"
DIED_BETWEEN = "papers INDEXED BY by_death WHERE contest = ?1 AND died > ?2 AND died <= ?3 AND born <= ?2"


def marks_sql(contest: str, box: str, serial: str, revision: str) -> str:
    """One paper's marks, or NULL. It takes one step in the index, however many versions there are."""
    return f"""(SELECT CASE WHEN born <= {revision} THEN p.marks END FROM papers p INDEXED BY by_serial
        WHERE contest = {contest} AND p.box = {box} AND p.serial = {serial} AND died > {revision}
        ORDER BY died LIMIT 1)"""


class View:
    def __init__(self, db: Database, contest: Contest, revision: Revision, petition: int = 0) -> None:
        self.db = db
        self.contest = contest
        self.revision = revision
        self.petition = petition  # 0 for the contest's own papers, which have no findings

    def paper(self, box: str, serial: int) -> str:
        row = self.db.row(
            "SELECT marks FROM findings WHERE petition = ? AND box = ? AND serial = ?",
            *(self.petition, box, serial),
        ) or self.db.row(
            f"SELECT {marks_sql('?1', '?2', '?3', '?4')}", self.contest.id, box, serial, self.revision.number
        )
        if row[0] is None:
            raise Refusal("unknown")
        return str(row[0])

    def box(self, box: str, after: int = 0) -> Iterator[tuple[int, str]]:
        """Serials and marks, in order, read no further than they are asked for."""
        untouched = self.db.run(
            """SELECT serial, marks FROM papers p INDEXED BY by_serial
            WHERE contest = ?1 AND box = ?2 AND serial > ?3 AND born <= ?4 AND died > ?4 AND NOT EXISTS
                (SELECT 1 FROM findings f WHERE petition = ?5 AND f.box = ?2 AND f.serial = p.serial)
            ORDER BY serial""",
            *(self.contest.id, box, after, self.revision.number, self.petition),
        )
        found = self.db.run(
            """SELECT serial, marks FROM findings
            WHERE petition = ? AND box = ? AND serial > ? AND marks NOT NULL ORDER BY serial""",
            *(self.petition, box, after),
        )
        return iter(heapq.merge(untouched, found))

    def sizes(self) -> dict[str, int]:
        sizes: Counter[str] = Counter()
        for box, papers in self.db.run(
            """SELECT box, papers FROM sizes WHERE contest = ?1 AND born <= ?2 AND died > ?2 UNION ALL
            SELECT box, sum((marks NOT NULL) - (was NOT NULL)) FROM findings WHERE petition = ?3 GROUP BY box
            """,
            *(self.contest.id, self.revision.number, self.petition),
        ):
            sizes[box] += papers
        return {box: papers for box, papers in sorted(sizes.items()) if papers}

    def doubtful(self) -> list[tuple[str, int, str]]:
        return self.db.run(
            f"""SELECT box, serial, marks FROM papers p INDEXED BY in_doubt
            WHERE contest = ?1 AND died > ?2 AND born <= ?2 AND instr(marks, '{BAR}') AND NOT EXISTS
                (SELECT 1 FROM findings f WHERE petition = ?3 AND f.box = p.box AND f.serial = p.serial)
            UNION ALL SELECT box, serial, marks FROM findings WHERE petition = ?3 AND instr(marks, '{BAR}')
            ORDER BY 1, 2""",
            *(self.contest.id, self.revision.number, self.petition),
        ).fetchall()

    def whole_revision(self) -> Difference:
        """The revision's papers, as their difference from none."""
        every = self.db.run(
            "SELECT marks FROM papers INDEXED BY by_death WHERE contest = ?1 AND died > ?2 AND born <= ?2",
            *(self.contest.id, self.revision.number),
        )
        return every, ()

    def since(self, other: int) -> Difference:
        """What leads to this revision from another, which may be a later one."""
        span = self.contest.id, *sorted((other, self.revision.number))
        born = self.db.run(f"SELECT marks FROM {BORN_BETWEEN}", *span)
        died = self.db.run(f"SELECT marks FROM {DIED_BETWEEN}", *span)
        return (born, died) if other < self.revision.number else (died, born)

    def findings(self) -> Difference:
        return (
            self.db.run("SELECT marks FROM findings WHERE petition = ? AND marks NOT NULL", self.petition),
            self.db.run("SELECT was FROM findings WHERE petition = ? AND was NOT NULL", self.petition),
        )


def view_at(db: Database, contest: Contest, moment: int | str | None = None) -> View:
    return View(db, contest, find_revision(db, contest, moment))


def view_in(db: Database, contest: Contest, petition: str) -> View:
    row = db.row("SELECT id, base FROM petitions WHERE contest = ? AND name = ?", contest.id, petition)
    if row is None:
        raise Refusal("unknown")
    return View(db, contest, find_revision(db, contest, row[1]), row[0])


def differing(db: Database, contest: Contest, one: int, other: int) -> dict[str, int]:
    """For each box, how many serials differ. A paper that was altered and put back does not."""
    return dict(
        db.run(
            f"""SELECT box, count(*) FROM (
                SELECT box FROM (
                    SELECT box, serial, marks FROM {BORN_BETWEEN}
                    UNION ALL SELECT box, serial, marks FROM {DIED_BETWEEN})
                GROUP BY box, serial HAVING count(*) = 1 OR min(marks) < max(marks))
            GROUP BY box""",
            *(contest.id, min(one, other), max(one, other)),
        )
    )
