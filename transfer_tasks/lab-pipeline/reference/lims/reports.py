# engram-canary-cae06732-795b-4892-9c95-19b37ab162a3
"""Which reports are due, and what became of the last one.

A worker may stall at any file operation, so it holds no lock during one. It writes a draft that is
named for its attempt, records it as the sample's *offer* if it still has the lease, and renames it into
place. From then on the one file only moves: from draft to report to the hospital, or from either to a
*void* name if we get there first. Where it is tells its fate, whoever was killed on the way. A sample has
one offer at a time, and a void file is deleted only when its offer is off the record.
"""

import json
from collections.abc import Iterable
from pathlib import Path

from lims import calls
from lims.store import Store
from plumbing import data_dir

FOLDER = Path("reports")


def report_path(sample: str) -> Path:
    return FOLDER / f"{sample}.json"


def draft_path(sample: str, attempt: int) -> Path:
    return data_dir() / f"{sample}.{attempt}.draft"


def void_path(sample: str, attempt: int) -> Path:
    return data_dir() / f"{sample}.{attempt}.void"


def moved(source: Path, target: Path) -> bool:
    try:
        source.replace(target)
    except FileNotFoundError:
        return False
    return True


def fence(sample: str, offer: int) -> bool:
    """Stops the offer from being put in place. Whether it is void now."""
    return moved(draft_path(sample, offer), void_path(sample, offer)) or void_path(sample, offer).exists()


def as_text(table: dict[str, str]) -> str:
    return json.dumps(table, sort_keys=True)


def mark_changed(store: Store, samples: Iterable[str]) -> None:
    """Weighs the samples' calls against the hospital's belief, and ends their leases."""
    store.run_many(
        """INSERT INTO reports (sample, due) VALUES (?1, ?2 != '{}')
        ON CONFLICT (sample) DO UPDATE
        SET due = ?2 != taken_calls, behind = ?2 != taken_calls AND taken_seal IS NOT NULL,
            outdated = offer IS NOT NULL, holder = NULL, lease_end = 0""",
        [(sample, as_text(calls.of_sample(store, sample))) for sample in samples],
    )


def note_taken(store: Store, sample: str) -> None:
    store.run(
        """UPDATE reports SET taken_seal = offer_seal, taken_calls = offer_calls, offer = NULL
        WHERE sample = ?""",
        (sample,),
    )
    mark_changed(store, [sample])


def take_back_outdated(store: Store) -> None:
    query = "SELECT sample, offer FROM reports INDEXED BY reports_outdated WHERE outdated"
    if not store.row(query + " LIMIT 1"):
        return
    voided = []
    with store.transaction(writes=True):
        for sample, offer in store.rows(query):
            # The draft first, or it could be renamed into the place that was just cleared.
            if fence(sample, offer) or moved(report_path(sample), void_path(sample, offer)):
                store.run("UPDATE reports SET outdated = 0, offer = NULL WHERE sample = ?", (sample,))
                voided.append(void_path(sample, offer))
            else:
                note_taken(store, sample)
    for path in voided:
        path.unlink(missing_ok=True)
