# engram-canary-ffd2e3b5-d94f-4f2b-a7fb-1b8d3c3934b0
"""Gets rid of the revisions that nobody has a claim on."""

from hustings import journal, workings
from hustings.contests import Contest
from hustings.database import FOREVER, Database, in_folder
from hustings.official import INDEX_DRAFT
from hustings.piles import discard


def shred(db: Database, contest: Contest) -> list[int]:
    """Give the revisions that are kept."""
    with db.transaction():
        db.run(
            """DELETE FROM revisions WHERE contest = ?1 AND number != ?2
            AND number NOT IN (SELECT revision FROM labels WHERE contest = ?1)
            AND number NOT IN (SELECT base FROM petitions WHERE contest = ?1)""",
            *(contest.id, contest.newest),
        )
        for table in ("papers", "sizes"):
            db.run(
                f"""DELETE FROM {table} WHERE contest = ?1 AND died < ?2 AND NOT EXISTS
                (SELECT 1 FROM revisions r WHERE r.contest = ?1 AND number >= born AND number < died)""",
                *(contest.id, FOREVER),
            )
        journal.settle(db, contest)
        kept = db.run("SELECT number FROM revisions WHERE contest = ? ORDER BY 1", contest.id).fetchall()
    workings.forget(contest)
    discard(in_folder(INDEX_DRAFT))
    db.run("VACUUM")
    return [number for (number,) in kept]
