"""Attempts. No transaction is open while a receiver is being called."""

import hmac
from dataclasses import dataclass
from sqlite3 import Row

from plumbing import call_http, peer_address
from relay.storage import Work, work

WAITS = (10, 60, 600, 3600)
LONGEST_WAIT = 7200
LEASE = 60
TIMEOUT = 120
# While a delivery is being sent, `due` is the end of its lease.
READY = """
SELECT place FROM (
    SELECT min(place) AS place, state, due FROM deliveries
    WHERE state IN ('waiting', 'sending') GROUP BY endpoint, stream
) WHERE state = 'waiting' AND due <= ? ORDER BY place LIMIT 1
"""
JOB = "SELECT * FROM deliveries JOIN endpoints ON id = endpoint WHERE place = ?"


@dataclass
class Verdict:
    state: str = "waiting"
    doubt: bool = False
    asked_wait: int = 0


def _claim(db: Work) -> Row | None:
    db(
        """UPDATE deliveries SET doubt = 1, state = iif(attempts > ?, 'dead', 'waiting')
        WHERE state = 'sending' AND due <= ?""",
        len(WAITS),
        db.now,
    )
    for (place,) in db(READY, db.now):
        lease = "state = 'sending', attempts = attempts + 1, fence = fence + 1, due = ?"
        db(f"UPDATE deliveries SET {lease} WHERE place = ?", db.now + LEASE, place)
        return db(JOB, place)[0]
    return None


def _still_ours(db: Work, job: Row) -> bool:
    [row] = db("SELECT * FROM deliveries WHERE endpoint = ? AND event = ?", job["endpoint"], job["event"])
    return bool(row["state"] == "sending" and row["fence"] == job["fence"])


def _inquire(job: Row) -> Verdict | None:
    """None if the receiver says that it does not have the event."""
    try:
        status = call_http(peer_address(job["peer"]), "GET", f"/hook/{job['event']}", timeout=TIMEOUT).status
    except OSError:
        status = 0
    return {200: Verdict("delivered"), 404: None}.get(status, Verdict("waiting", doubt=True))


def _post(job: Row) -> Verdict | None:
    """None if the lease is over, which leaves the delivery to the next claim."""
    with work() as db:
        if db.now >= job["due"]:
            return None
        valid = db(
            "SELECT secret FROM secrets WHERE endpoint = ? AND expires > ? ORDER BY rowid DESC",
            job["endpoint"],
            db.now,
        )
    signed = f"{db.now}.{job['body']}".encode()
    headers = {
        "Content-Type": "application/json",
        "Relay-Time": str(db.now),
        "Relay-Signature": ",".join(
            hmac.digest(secret.encode(), signed, "sha256").hex() for (secret,) in valid
        ),
    }
    try:
        answer = call_http(peer_address(job["peer"]), "POST", "/hook", job["body"], headers, TIMEOUT)
    except (ConnectionRefusedError, FileNotFoundError):
        return Verdict()
    except OSError:
        return Verdict(doubt=True)
    plea = answer.headers.get("retry-after", "")
    if answer.status in (429, 503) and plea.isdecimal():
        return Verdict(asked_wait=int(min(float(plea), LONGEST_WAIT)))
    return Verdict(
        "waiting"
        if answer.status in (408, 429)
        else {2: "delivered", 4: "dead"}.get(answer.status // 100, "waiting")
    )


def _record(db: Work, job: Row, verdict: Verdict) -> None:
    state, due = verdict.state, 0
    if state == "waiting" and job["attempts"] > len(WAITS):
        state = "dead"
    elif state == "waiting":
        due = db.now + max(WAITS[job["attempts"] - 1], verdict.asked_wait)
    db(
        "UPDATE deliveries SET state = ?, due = ?, doubt = ? WHERE place = ?",
        state,
        due,
        verdict.doubt,
        job["place"],
    )


def attempt_next() -> bool:
    """False if nothing was ready."""
    with work() as db:
        job = _claim(db)
    if job is None:
        return False
    if verdict := (job["careful"] and job["doubt"] and _inquire(job)) or _post(job):
        with work() as db:
            if _still_ours(db, job):
                _record(db, job, verdict)
    return True
