"""From a published event to queued deliveries."""

import json
from sqlite3 import Row
from typing import Any

from relay.storage import Work
from relay.terms import Denied, covered, token

GAP_SECONDS = 300
HELD = "FROM numbered WHERE tenant = ? AND stream = ? AND held_since IS NOT NULL"


def back_of_line(db: Work) -> int:
    return int(db("SELECT coalesce(max(place), 0) + 1 FROM deliveries")[0][0])


def enqueue(
    db: Work, endpoint: str, event: dict[str, Any], state: str = "waiting", doubt: bool = False
) -> None:
    spot = {"endpoint": endpoint, "stream": event.get("stream"), "place": back_of_line(db)}
    db.add("deliveries", event=event["id"], body=json.dumps(event), state=state, doubt=doubt, **spot)


def _fan_out(db: Work, tenant: str, event: dict[str, Any]) -> None:
    for endpoint in db("SELECT id, topics FROM endpoints WHERE tenant = ?", tenant):
        if covered(event["topic"], endpoint["topics"].split()):
            enqueue(db, endpoint["id"], event)


def awaited(db: Work, tenant: str, stream: str) -> int:
    rows = db("SELECT next FROM streams WHERE tenant = ? AND stream = ?", tenant, stream)
    return int(rows[0][0]) if rows else 1


def held(db: Work, tenant: str, stream: str) -> list[int]:
    return [row[0] for row in db(f"SELECT seq {HELD} ORDER BY seq", tenant, stream)]


def _release(db: Work, tenant: str, stream: str, through: int) -> None:
    """Release what is held up to that number, and whatever follows on without a gap."""
    while rows := db(f"SELECT rowid, body {HELD} AND seq <= ? ORDER BY seq", tenant, stream, through):
        for rowid, body in rows:
            _fan_out(db, tenant, json.loads(body))
            db("UPDATE numbered SET held_since = NULL WHERE rowid = ?", rowid)
        through += 1
    db("REPLACE INTO streams VALUES (?, ?, ?)", tenant, stream, through)


def publish(db: Work, key: Row, content: dict[str, Any]) -> str:
    tenant, event_id = key["tenant"], token()
    if "stream" not in content:
        _fan_out(db, tenant, content | {"id": event_id})
        return event_id
    stream, seq = content["stream"], content["seq"]
    for first in db(
        "SELECT id, body FROM numbered WHERE (tenant, stream, seq) = (?, ?, ?)", tenant, stream, seq
    ):
        if first["body"] != json.dumps(content | {"id": first["id"]}, sort_keys=True):
            raise Denied("mismatch")
        return str(first["id"])
    turn = awaited(db, tenant, stream)
    if seq < turn:
        raise Denied("too_late")
    body = json.dumps(content | {"id": event_id}, sort_keys=True)
    db.add(
        "numbered",
        tenant=tenant,
        stream=stream,
        seq=seq,
        id=event_id,
        body=body,
        publisher=key["id"],
        held_since=db.now,
    )
    _release(db, tenant, stream, turn)
    return event_id


def give_up_on_gaps(db: Work) -> None:
    overdue = "SELECT tenant, stream, max(seq) FROM numbered WHERE held_since <= ? GROUP BY tenant, stream"
    for tenant, stream, seq in db(overdue, db.now - GAP_SECONDS):
        _release(db, tenant, stream, seq)
