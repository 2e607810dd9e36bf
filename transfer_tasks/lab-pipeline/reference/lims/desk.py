# engram-canary-cae06732-795b-4892-9c95-19b37ab162a3
"""Requests in, answers out, a transaction for each."""

import gc
import importlib
import json
import sys

from lims import reports
from lims.fields import Fields, Json
from lims.refusals import Refused, require
from lims.store import Store

# Module, function, and whether it writes. A desk is started for each scan, so it loads only what it needs.
OPERATIONS = {
    "add": ("labware", "add", True),
    "record": ("journal", "record", True),
    "amend": ("journal", "amend", True),
    "strike": ("journal", "strike", True),
    "recall": ("journal", "recall", True),
    "lift": ("journal", "lift", True),
    "tolerate": ("journal", "tolerate", True),
    "limit": ("journal", "limit", True),
    "taken": ("receipts", "taken", True),
    "behind": ("receipts", "behind", True),
    "ingest": ("ingest", "ingest", True),
    "sync": ("sync", "sync", True),
    "look": ("queries", "look", False),
    "reading": ("queries", "reading", False),
    "spoiled": ("queries", "spoiled", False),
    "reach": ("queries", "reach", False),
    "calls": ("queries", "sample_calls", False),
    "suspects": ("suspects", "suspects", False),
    "hinges": ("slips", "hinges", False),
    "lapses": ("slips", "lapses", False),
    "plan": ("redo", "plan", False),
}


def _perform(store: Store, line: bytes) -> Json:
    try:
        request = Fields(json.loads(line))
    except (ValueError, RecursionError):
        raise Refused("invalid") from None
    require(request.text("op") in OPERATIONS)
    module, function, writes = OPERATIONS[request.text("op")]
    operation = getattr(importlib.import_module(f"lims.{module}"), function)
    with store.transaction(writes):
        return {"ok": True, **operation(store, request)}


def attend() -> int:
    # A large request makes many tuples and no cycles, so looking for cycles often is wasted.
    gc.freeze()
    gc.set_threshold(100_000)
    store = Store()
    for line in sys.stdin.buffer:
        try:
            answer = _perform(store, line)
        except Refused as refused:
            answer = refused.answer
        # After every request, since a desk that was killed may have left this undone.
        reports.take_back_outdated(store)
        print(json.dumps(answer), flush=True)
    return 0
