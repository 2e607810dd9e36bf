# engram-canary-cae06732-795b-4892-9c95-19b37ab162a3
"""What the hospital has taken. These run under the write lock, so no offer comes or goes meanwhile."""

from lims import reports
from lims.fields import Fields, Json
from lims.store import Store


def _catch_up(store: Store, sample: str) -> None:
    offer = store.value("SELECT offer FROM reports WHERE sample = ?", sample)
    if offer is None:
        return
    # In the order in which the file can move, so that it cannot slip past.
    stations = (
        reports.draft_path(sample, offer),
        reports.report_path(sample),
        reports.void_path(sample, offer),
    )
    if not any(path.exists() for path in stations):
        reports.note_taken(store, sample)


def taken(store: Store, request: Fields) -> Json:
    seals = {}
    for sample in request.names("samples"):
        _catch_up(store, sample)
        seals[sample] = store.value("SELECT taken_seal FROM reports WHERE sample = ?", sample)
    return {"seals": seals}


def behind(store: Store, request: Fields) -> Json:
    """Only the taking of an outdated report can put the hospital behind."""
    query = "SELECT sample FROM reports INDEXED BY reports_{0} WHERE {0} ORDER BY sample"
    for sample in store.column(query.format("outdated")) + store.column(query.format("behind")):
        _catch_up(store, sample)
    return {"samples": store.column(query.format("behind"))}
