"""The log of a tenant's old sender."""

import csv
import io
import json
from datetime import datetime
from typing import Any

from relay.storage import Work
from relay.streams import enqueue
from relay.terms import NAME, TOPIC, Denied, Form

COLUMNS = {"at", "ref", "topic", "result", "payload"}


def _understand(row: Form) -> tuple[datetime, str, dict[str, Any]]:
    moment, result = datetime.fromisoformat(row["at"]), row["result"].lower()
    if moment.tzinfo is None or result not in ("new", "ok", "refused", "timeout"):
        raise ValueError("no offset, or an unknown result")
    return (
        moment,
        result,
        {"id": row.word("ref", NAME), "topic": row.word("topic", TOPIC), "data": json.loads(row["payload"])},
    )


def take_over(db: Work, endpoint: str, file: bytes) -> dict[str, int]:
    try:
        table = csv.reader(io.StringIO(file.decode("utf-8-sig"), newline=""), skipinitialspace=True)
        header, *rows = ([cell.strip() for cell in cells] for cells in table if cells)
    except (ValueError, csv.Error):
        raise Denied("bad_input") from None
    columns = [name.lower() for name in header]
    if COLUMNS.difference(columns):
        raise Denied("bad_input")
    report, notes = {"queued": 0, "done": 0, "rejected": 0}, []
    for cells in rows:
        try:
            notes.append(_understand(Form(zip(columns, cells, strict=False))))
        except (KeyError, ValueError, Denied):
            report["rejected"] += 1
    results = {(event["id"], result) for _, result, event in notes}
    for _, _, event in sorted(notes, key=lambda note: note[0]):
        if not db("SELECT 1 FROM deliveries WHERE endpoint = ? AND event = ?", endpoint, event["id"]):
            done = (event["id"], "ok") in results
            enqueue(
                db, endpoint, event, "delivered" if done else "waiting", (event["id"], "timeout") in results
            )
            report["done" if done else "queued"] += 1
    return report
