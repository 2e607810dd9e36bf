# engram-canary-cae06732-795b-4892-9c95-19b37ab162a3
"""From pooled readings to a call for each sample and assay.

A high reading stores how many of its samples are not cleared. A change therefore travels from a
reading to its samples, from those whose clearing flipped to their high readings, and from those to
their samples. It stops there, because clearing depends on low readings alone.
"""

from collections.abc import Set
from typing import NamedTuple

from lims.store import Store

Subject = tuple[str, str]  # a sample and an assay

CLEARED = ("negative", "conflict")


class Evidence(NamedTuple):
    finding: str | None
    members: Set[Subject]
    faint: Set[str] = frozenset()  # the samples that it fails to clear, though it is low


NO_EVIDENCE = Evidence(None, frozenset())


def finding_of(spoiled: bool, value: int | None, cutoff: int) -> str:
    if spoiled:
        return "spoiled"
    if value is None:
        return "awaited"
    return "high" if value >= cutoff else "low"


def of_sample(store: Store, sample: str) -> dict[str, str]:
    return dict(store.rows("SELECT assay, call FROM calls WHERE sample = ?", sample))


def revise(store: Store, evidence: dict[str, Evidence]) -> set[str]:
    """Takes in what the readings now say, and returns the samples whose calls have changed."""
    subjects: set[Subject] = set()
    recount: set[str] = set()
    for reading, (finding, members, faint) in evidence.items():
        before = _members(store, reading)
        if members != before or finding != store.value("SELECT finding FROM readings WHERE id = ?", reading):
            store.run("UPDATE readings SET finding = ?, uncleared = NULL WHERE id = ?", (finding, reading))
            _replace_members(store, reading, before, members)
            subjects.update(before, members)
            if finding == "high":
                recount.add(reading)
        subjects.update(_mark_faint(store, reading, faint))

    cleared: dict[Subject, bool] = {}
    for subject in subjects:
        readings = _readings(store, subject)
        cleared[subject] = any(finding == "low" for _, finding, _ in readings)
        if cleared[subject] != (_stored(store, subject) in CLEARED):
            recount.update(reading for reading, finding, _ in readings if finding == "high")

    for reading in recount:
        pool = _members(store, reading)
        for subject in pool - cleared.keys():
            cleared[subject] = _stored(store, subject) in CLEARED
        uncleared = min(2, sum(not cleared[subject] for subject in pool))
        update = "UPDATE readings SET uncleared = ?1 WHERE id = ?2 AND uncleared IS NOT ?1"
        if store.run(update, (uncleared, reading)).rowcount:
            subjects |= pool

    return {subject[0] for subject in subjects if _call_afresh(store, subject)}


def _members(store: Store, reading: str) -> set[Subject]:
    return set(store.rows("SELECT sample, assay FROM members WHERE reading = ?", reading))


def _replace_members(store: Store, reading: str, before: Set[Subject], after: Set[Subject]) -> None:
    for sample, _ in before - after:
        store.run("DELETE FROM members WHERE reading = ? AND sample = ?", (reading, sample))
    for subject in after - before:
        store.run("INSERT INTO members VALUES (?, ?, ?, 0)", (reading, *subject))


def _mark_faint(store: Store, reading: str, faint: Set[str]) -> list[Subject]:
    """Returns the members for which that is a change."""
    rows = store.rows("SELECT sample, assay, faint FROM members WHERE reading = ?", reading)
    flipped = [(sample, assay) for sample, assay, was_faint in rows if was_faint != (sample in faint)]
    for sample, _ in flipped:
        store.run("UPDATE members SET faint = NOT faint WHERE reading = ? AND sample = ?", (reading, sample))
    return flipped


def _readings(store: Store, subject: Subject) -> list[tuple[str, str, int | None]]:
    return store.rows(
        """SELECT id, CASE WHEN faint THEN 'faint' ELSE finding END, uncleared
        FROM members CROSS JOIN readings ON id = reading WHERE sample = ? AND members.assay = ?""",
        *subject,
    )


def _stored(store: Store, subject: Subject) -> str | None:
    call: str | None = store.value("SELECT call FROM calls WHERE sample = ? AND assay = ?", *subject)
    return call


def _call_afresh(store: Store, subject: Subject) -> bool:
    call = _decide({(finding, uncleared) for _, finding, uncleared in _readings(store, subject)})
    if call == _stored(store, subject):
        return False
    if call is None:
        store.run("DELETE FROM calls WHERE sample = ? AND assay = ?", subject)
    else:
        store.run("INSERT OR REPLACE INTO calls VALUES (?, ?, ?)", (*subject, call))
    return True


def _decide(seen: set[tuple[str, int | None]]) -> str | None:
    if ("low", None) in seen:
        return "conflict" if ("high", 0) in seen else "negative"
    if ("high", 1) in seen:
        return "positive"
    if ("awaited", None) in seen:
        return "pending"
    return "redo" if seen else None
