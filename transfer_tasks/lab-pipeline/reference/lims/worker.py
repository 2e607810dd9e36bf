# engram-canary-cae06732-795b-4892-9c95-19b37ab162a3
"""Leases due samples, has them sealed, and publishes them. See `reports` for the fencing."""

import json
from typing import NamedTuple

from lims import calls, reports
from lims.store import Store
from plumbing import call_http, now, peer_address

LEASE_SECONDS = 120
SIGNER_PATIENCE = 300


class Lease(NamedTuple):
    sample: str
    attempt: int
    earlier_offer: int | None
    calls: dict[str, str]
    replaces: str | None

    def content(self) -> dict[str, object]:
        content: dict[str, object] = {"sample": self.sample, "calls": self.calls}
        return content if self.replaces is None else {**content, "replaces": self.replaces}


class Worker:
    def __init__(self) -> None:
        self.published: set[str] = set()
        self.failed: set[str] = set()
        self._store = Store()

    def sweep(self) -> bool:
        """One pass over the due samples, by name. Whether it took any."""
        position = ""
        while lease := self._take_after(position):
            position = lease.sample
            if not self._clear_the_way(lease):
                continue
            seal = _ask_signer(lease)
            if seal is None:
                self.failed.add(lease.sample)
                self._give_back(lease)
            elif self._put_in_place(lease, seal):
                self.published.add(lease.sample)
                self._finish(lease)
        return bool(position)

    def _take_after(self, position: str) -> Lease | None:
        store = self._store
        with store.transaction(writes=True):
            present = now().timestamp()
            while found := store.row(
                """SELECT sample, attempts + 1, offer, taken_seal FROM reports INDEXED BY reports_due
                WHERE due AND NOT outdated AND sample > ? AND lease_end <= ? ORDER BY sample LIMIT 1""",
                position,
                present,
            ):
                position, attempt, offer, replaces = found
                if position not in self.failed:
                    store.run(
                        "UPDATE reports SET attempts = ?1, holder = ?1, lease_end = ?2 WHERE sample = ?3",
                        (attempt, present + LEASE_SECONDS, position),
                    )
                    return Lease(position, attempt, offer, calls.of_sample(store, position), replaces)
        return None

    def _note(self, lease: Lease, assignments: str, *values: object) -> bool:
        """Changes the sample's row, provided that the lease is still this one."""
        statement = f"UPDATE reports SET {assignments} WHERE sample = ? AND holder = ?"
        with self._store.transaction(writes=True):
            return bool(self._store.run(statement, (*values, lease.sample, lease.attempt)).rowcount)

    def _clear_the_way(self, lease: Lease) -> bool:
        """Settles an earlier worker's offer of the same calls. Whether a report is still needed."""
        if lease.earlier_offer is None:
            return True
        if not reports.fence(lease.sample, lease.earlier_offer):
            self._finish(lease)
            return False
        if not self._note(lease, "offer = NULL"):
            return False
        reports.void_path(lease.sample, lease.earlier_offer).unlink(missing_ok=True)
        return True

    def _put_in_place(self, lease: Lease, seal: str) -> bool:
        reports.FOLDER.mkdir(exist_ok=True)
        draft = reports.draft_path(lease.sample, lease.attempt)
        draft.write_text(json.dumps({**lease.content(), "seal": seal}))
        offer = lease.attempt, seal, reports.as_text(lease.calls)
        if not self._note(lease, "offer = ?, offer_seal = ?, offer_calls = ?", *offer):
            draft.unlink(missing_ok=True)
            return False
        return reports.moved(draft, reports.report_path(lease.sample))

    def _finish(self, lease: Lease) -> None:
        self._note(lease, "due = 0, holder = NULL, lease_end = 0")

    def _give_back(self, lease: Lease) -> None:
        self._note(lease, "holder = NULL, lease_end = 0")


def _ask_signer(lease: Lease) -> str | None:
    content = lease.content()
    try:
        response = call_http(peer_address("signer"), "POST", "/seal", content, timeout=SIGNER_PATIENCE)
        seal = response.json()["seal"]
    except (OSError, ValueError, LookupError, TypeError):
        return None
    return seal if response.status == 200 and isinstance(seal, str) else None


def work() -> int:
    worker = Worker()
    while worker.sweep():
        pass
    print(json.dumps({"published": sorted(worker.published), "failed": sorted(worker.failed)}))
    return 1 if worker.failed else 0
