# engram-canary-2443f06c-e1f1-4ac8-8999-e6a7992c9fda
"""One running copy of a box. Nothing leaves it that has not been saved first."""

import json
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from plumbing import now
from signalbox import passage, requests, suspicion, swing, wires
from signalbox.boundary import Boundary
from signalbox.frame import Frame
from signalbox.outdoors import Outdoors
from signalbox.panel import Panel
from signalbox.plan import Plan
from signalbox.records import Record, Refused
from signalbox.tenure import Tenure


class Desk:
    def __init__(self, plan: Plan, tenure: Tenure, panel: Panel | None) -> None:
        self.plan, self.tenure, self.panel = plan, tenure, panel
        self._one_writer = threading.Lock()  # never held while a peer is called
        self._one_tick = threading.Lock()

    def answer(self, line: str) -> str:
        outcome: dict[str, Any] = {"ok": True}
        try:
            request = requests.decode(line)
            if request.get("op") == "tick":
                with self._one_tick:
                    self._tick()
            else:
                errand = requests.errand(request)
                with self._owning() as record:
                    outcome |= errand(Frame(self.plan, record)) or {}
        except Refused as refusal:
            outcome = {"ok": False, "error": refusal.word, **refusal.details}
        return json.dumps(outcome)

    @contextmanager
    def _owning(self, since: int | None = None) -> Iterator[Record]:
        """Saving also proves ownership, which a refusal or a mere look needs as much as a change."""
        with self._one_writer:
            if since is not None and not self.tenure.unbroken(since):
                raise Refused("not_owner")  # another copy has had the box since this tick began
            try:
                record = self.tenure.enter()
            except Refused:
                raise Refused("moved" if self.tenure.sealed() else "not_owner") from None
            if record["divided"]:
                raise Refused("moved")
            if since not in (None, self.tenure.since):
                raise Refused("not_owner")
            try:
                yield record
            finally:
                if self.tenure.term:
                    self.tenure.save()

    def _tick(self) -> None:
        with self._owning() as record:
            since, half = self.tenure.since, record["half"]
            if self.panel:
                self._serve_panel(self.panel, record)
            letter = Boundary(self.plan, record, half).bulletin() if half else None
        # The link comes first: a section that arrives must be judged by a later reading.
        if half:
            reply = wires.call("link", {"box": half["side"], "send": [letter]})
            with self._owning(since) as record:
                boundary = Boundary(self.plan, record, record["half"] or half)
                for news in reply["mail"] if reply else []:
                    boundary.hear(news)
                boundary.allot()
        reading = wires.call("field", {"op": "read"})
        with self._owning(since) as record:
            if reading is None:
                raise Refused("no_field")
            marks = {device: state["mark"] for device, state in reading["devices"].items()}
            suspicion.presume_orders(record, marks, now())
            outdoors = Outdoors(reading, record["told"])
            passage.advance(self.plan, record, outdoors, now())
            suspicion.narrow_suspects(self.plan, record, outdoors, now())
            caution = suspicion.caution(self.plan, record)
            passage.work_signals(self.plan, record, outdoors, caution)
            swing.work_points(self.plan, record, outdoors, caution)
            swing.hold_points_under_vehicles(self.plan, record, outdoors)
        if outdoors.orders:
            wires.call("field", {"op": "send", "orders": outdoors.orders})

    def _serve_panel(self, panel: Panel, record: Record) -> None:
        panel.deliver(record, self.tenure.term)
        panel.take_presses(Frame(self.plan, record), self.tenure.term)
        if record["replies"]:
            self.tenure.save()
            panel.deliver(record, self.tenure.term)
