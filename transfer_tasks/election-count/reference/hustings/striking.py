# engram-canary-ffd2e3b5-d94f-4f2b-a7fb-1b8d3c3934b0
"""Works out the papers with one deed left out or put back, looking only at those that it concerns.

A paper is what its last load or amendment made it, narrowed by the first later ruling that fits. Only an
`uphold` ties papers together: it counts while none of its findings clashes. So each finding keeps whether it
clashes, and the findings on concerned papers are judged again, oldest first.
"""

from itertools import takewhile

from hustings.contests import Contest, find_revision
from hustings.database import FOREVER, Database
from hustings.journal import LOAD, REINSTATE, RULE, UPHOLD, WITHDRAW
from hustings.marks import readings_of
from hustings.refusal import Refusal
from hustings.views import marks_sql

WORKSPACE = {
    "concerned": "box TEXT, serial INT, PRIMARY KEY (box, serial)",
    "agenda": "deed INT, box TEXT, serial INT, PRIMARY KEY (deed, box, serial)",
}


def deed_that_made(db: Database, contest: Contest, moment: int | str) -> int:
    number = find_revision(db, contest, moment).number
    if contest.settled is not None and number <= contest.settled:
        raise Refusal("gone")
    row = db.row("SELECT id FROM deeds WHERE contest = ? AND revision = ? AND made", contest.id, number)
    if row is None:
        raise Refusal("conflict")
    return int(row[0])


class Replay:
    def __init__(self, db: Database, contest: Contest) -> None:
        self._db = db
        self._contest = contest
        self._origin = contest.settled or 0
        for table, columns in WORKSPACE.items():
            db.run(f"CREATE TEMP TABLE IF NOT EXISTS {table} ({columns}) WITHOUT ROWID")
            db.run(f"DELETE FROM {table}")

    def set_omitted(self, deed: int, omitted: bool) -> str | None:
        """Give who is then withdrawn, if the deed is about that."""
        kind, before = self._db.row("SELECT kind, omitted FROM deeds WHERE id = ?", deed)
        if before == omitted:
            return None
        self._db.run("UPDATE deeds SET omitted = ? WHERE id = ?", omitted, deed)
        if kind in (WITHDRAW, REINSTATE):
            return self._withdrawn()
        if kind == LOAD:
            self._concern_boxes(deed)
        else:
            self._concern_mentions(deed)
        while (next_uphold := self._db.row("SELECT min(deed) FROM agenda")[0]) is not None:
            self._judge(next_uphold)
        return None

    def stage_concerned(self) -> None:
        boxes = self._db.run("SELECT DISTINCT box FROM concerned").fetchall()
        for (box,) in boxes:
            scan, revision = self._last_scan(box, FOREVER)
            self._db.run(
                f"""INSERT INTO staged SELECT box, serial, {marks_sql("?1", "?2", "c.serial", "?3")}, NULL
                FROM concerned c WHERE box = ?2""",
                *(self._contest.id, box, revision),
            )
            for (serial,) in self._db.run(
                """SELECT serial FROM concerned c WHERE box = ?2 AND EXISTS (SELECT 1 FROM mentions m
                WHERE contest = ?1 AND m.box = ?2 AND m.serial = c.serial AND deed > ?3)""",
                *(self._contest.id, box, scan),
            ):
                paper = self._paper(box, serial, FOREVER)
                self._db.run("UPDATE staged SET marks = ? WHERE box = ? AND serial = ?", paper, box, serial)

    def _withdrawn(self) -> str:
        withdrawn = set(find_revision(self._db, self._contest, self._origin).withdrawn)
        for kind, mark in self._db.run(
            """SELECT kind, candidate FROM deeds INDEXED BY standing_deeds
            WHERE contest = ? AND candidate NOT NULL AND NOT omitted ORDER BY id""",
            self._contest.id,
        ):
            if kind == REINSTATE:
                withdrawn.discard(mark)
            elif len(withdrawn) + 1 < len(self._contest.candidates):
                withdrawn.add(mark)
        return "".join(sorted(withdrawn))

    def _last_scan(self, box: str, before: int) -> tuple[int, int]:
        """The deed and revision of the last load of the box that counts."""
        row = self._db.row(
            """SELECT deed, revision FROM scans s CROSS JOIN deeds d ON d.id = deed
            WHERE s.contest = ? AND box = ? AND deed < ? AND NOT omitted ORDER BY deed DESC LIMIT 1""",
            *(self._contest.id, box, before),
        )
        return (row[0], row[1]) if row else (0, self._origin)

    def _paper(self, box: str, serial: int, before: int) -> str | None:
        scan, revision = self._last_scan(box, before)
        where = self._contest.id, box, serial
        counting = """FROM mentions m CROSS JOIN deeds d ON d.id = deed
            WHERE m.contest = ? AND box = ? AND serial = ? AND deed > ? AND deed < ?
            AND NOT omitted AND NOT clashes ORDER BY deed DESC"""
        rows = self._db.run(f"SELECT kind, marks {counting}", *where, scan, before)
        rulings = [marks for _, marks in takewhile(lambda row: row[0] == RULE, rows)]
        rows.close()
        written = self._db.row(
            f"SELECT marks {counting} LIMIT 1 OFFSET ?", *where, scan, before, len(rulings)
        )
        (paper,) = written or self._db.row(f"SELECT {marks_sql('?1', '?2', '?3', '?4')}", *where, revision)
        if paper is None:
            return None
        return str(next((ranking for ranking in reversed(rulings) if ranking in readings_of(paper)), paper))

    def _concern(self, after: int, papers: str, *values: object) -> None:
        """`papers` selects a box and serial, with the contest as ?1 and the deed as ?2."""
        values = (self._contest.id, after, *values)
        self._db.run(
            f"""INSERT OR IGNORE INTO agenda SELECT m.deed, m.box, m.serial
            FROM ({papers}) fresh CROSS JOIN mentions m CROSS JOIN deeds d ON d.id = m.deed
            WHERE NOT EXISTS (SELECT 1 FROM concerned c WHERE c.box = fresh.box AND c.serial = fresh.serial)
            AND m.contest = ?1 AND m.box = fresh.box AND m.serial = fresh.serial AND m.deed > ?2
            AND kind = '{UPHOLD}'""",
            *values,
        )
        self._db.run(f"INSERT OR IGNORE INTO concerned {papers}", *values)

    def _concern_mentions(self, deed: int) -> None:
        self._concern(
            deed, "SELECT box, serial FROM mentions INDEXED BY by_deed WHERE deed = ?2 AND contest = ?1"
        )

    def _concern_boxes(self, deed: int) -> None:
        """Any other paper of these boxes is the same by this load as by the one before."""
        (revision,) = self._db.row("SELECT revision FROM deeds WHERE id = ?", deed)
        for (box,) in self._db.run("SELECT box FROM scans WHERE deed = ?", deed).fetchall():
            scan, since = self._last_scan(box, deed)
            self._concern(
                deed,
                """SELECT box, serial FROM mentions INDEXED BY by_box
                WHERE contest = ?1 AND box = ?3 AND deed > ?4 AND deed < ?2""",
                *(box, scan),
            )
            for index, column in (("by_birth", "born"), ("by_death", "died")):
                self._concern(
                    deed,
                    f"""SELECT p.box, p.serial FROM touches t CROSS JOIN papers p INDEXED BY {index}
                    WHERE t.contest = ?1 AND t.box = ?3 AND t.revision > ?4 AND t.revision <= ?5
                    AND p.contest = ?1 AND p.{column} = t.revision AND p.box = ?3""",
                    *(box, since, revision),
                )

    def _judge(self, uphold: int) -> None:
        before, omitted = self._db.row("SELECT clashes, omitted FROM deeds WHERE id = ?", uphold)
        clashes = before
        finding = "contest = ? AND box = ? AND serial = ? AND deed = ?"
        for box, serial in self._db.run("SELECT box, serial FROM agenda WHERE deed = ?", uphold):
            key = self._contest.id, box, serial, uphold
            marks, was, clashed = self._db.row(
                f"SELECT marks, was, clash FROM mentions WHERE {finding}", *key
            )
            clash = self._paper(box, serial, uphold) not in (marks, was)
            if clash != clashed:
                self._db.run(f"UPDATE mentions SET clash = ? WHERE {finding}", clash, *key)
                clashes += clash - clashed
        self._db.run("DELETE FROM agenda WHERE deed = ?", uphold)
        self._db.run("UPDATE deeds SET clashes = ? WHERE id = ?", clashes, uphold)
        if bool(clashes) != bool(before) and not omitted:
            self._concern_mentions(uphold)


def take_back(db: Database, contest: Contest, deed: int) -> None:
    """A strike or unstrike that was killed before the shelf showed it."""
    (struck,) = db.row("SELECT struck FROM deeds WHERE id = ?", deed)
    Replay(db, contest).set_omitted(deed, bool(struck))
