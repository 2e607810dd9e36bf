# engram-canary-cae06732-795b-4892-9c95-19b37ab162a3
"""Which reports are due, and how an old attempt is kept from publishing.

A worker may stall at any file operation, so it holds no lock during one. It writes a draft that is
named for its attempt, checks that it still has the lease, and renames the draft into place. Whoever
ends a lease then deletes that draft: either the check fails, or the rename finds nothing to move.
"""

from collections.abc import Iterable
from pathlib import Path

from lims.store import Store
from plumbing import data_dir

FOLDER = Path("reports")


def report_path(sample: str) -> Path:
    return FOLDER / f"{sample}.json"


def draft_path(sample: str, attempt: int) -> Path:
    return data_dir() / f"{sample}.{attempt}.draft"


def fence(sample: str, fenced: int, last: int) -> None:
    """Deletes the drafts of the attempts after `fenced`, up to and including `last`."""
    for attempt in range(fenced + 1, last + 1):
        draft_path(sample, attempt).unlink(missing_ok=True)


def mark_changed(store: Store, samples: Iterable[str]) -> None:
    store.run_many(
        """INSERT INTO reports (sample, due) VALUES (?1, EXISTS (SELECT 1 FROM calls WHERE sample = ?1))
        ON CONFLICT (sample) DO UPDATE
        SET due = excluded.due, outdated = attempts > 0, holder = NULL, lease_end = 0""",
        [(sample,) for sample in samples],
    )


def take_back_outdated(store: Store) -> None:
    query = "SELECT sample, fenced, attempts, holder FROM reports INDEXED BY reports_outdated WHERE outdated"
    if not store.row(query + " LIMIT 1"):
        return
    with store.transaction(writes=True):
        for sample, fenced, attempts, holder in store.rows(query):
            last = attempts if holder is None else holder - 1
            # Drafts first, or one could be renamed into the place that was just cleared.
            fence(sample, fenced, last)
            report_path(sample).unlink(missing_ok=True)
            store.run("UPDATE reports SET outdated = 0, fenced = ? WHERE sample = ?", (last, sample))
