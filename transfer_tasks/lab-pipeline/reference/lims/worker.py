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
    fenced: int
    calls: dict[str, str]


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
            reports.fence(lease.sample, lease.fenced, lease.attempt - 1)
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
                """SELECT sample, attempts + 1, fenced FROM reports INDEXED BY reports_due
                WHERE due AND sample > ? AND lease_end <= ? ORDER BY sample LIMIT 1""",
                position,
                present,
            ):
                position, attempt, fenced = found
                if position not in self.failed:
                    store.run(
                        "UPDATE reports SET attempts = ?1, holder = ?1, lease_end = ?2 WHERE sample = ?3",
                        (attempt, present + LEASE_SECONDS, position),
                    )
                    return Lease(position, attempt, fenced, calls.of_sample(store, position))
        return None

    def _holds(self, lease: Lease) -> bool:
        return bool(
            self._store.value("SELECT holder FROM reports WHERE sample = ?", lease.sample) == lease.attempt
        )

    def _put_in_place(self, lease: Lease, seal: str) -> bool:
        reports.FOLDER.mkdir(exist_ok=True)
        draft = reports.draft_path(lease.sample, lease.attempt)
        draft.write_text(json.dumps({"sample": lease.sample, "calls": lease.calls, "seal": seal}))
        if not self._holds(lease):
            draft.unlink(missing_ok=True)
            return False
        try:
            draft.replace(reports.report_path(lease.sample))
        except FileNotFoundError:
            self._give_back(lease)
            return False
        return True

    def _finish(self, lease: Lease) -> None:
        with self._store.transaction(writes=True):
            # A desk that was taking back the previous report may have removed this one instead.
            missing = not reports.report_path(lease.sample).exists()
            self._store.run(
                """UPDATE reports SET due = ?, outdated = 0, fenced = holder, holder = NULL, lease_end = 0
                WHERE sample = ? AND holder = ?""",
                (missing, lease.sample, lease.attempt),
            )

    def _give_back(self, lease: Lease) -> None:
        self._store.run(
            "UPDATE reports SET holder = NULL, lease_end = 0 WHERE sample = ? AND holder = ?",
            (lease.sample, lease.attempt),
        )


def _ask_signer(lease: Lease) -> str | None:
    content = {"sample": lease.sample, "calls": lease.calls}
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
