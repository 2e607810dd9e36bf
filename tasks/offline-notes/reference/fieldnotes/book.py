"""A notebook's changes, and which of them are in effect. All of it is one file, swapped whole."""

import json
import os
from typing import Any

from fieldnotes.disk import Stop, slurp, swap_in
from fieldnotes.notes import Change, Note, id_order, living_notes

FILE = "notebook.json"


class Book:
    def __init__(self, folder: str, device: str | None = None) -> None:
        self.folder = folder
        self._path = os.path.join(folder, FILE)
        if os.path.exists(self._path) == bool(device):
            raise Stop("exists" if device else "no-book")
        stored: dict[str, Any] = {"device": device} if device else json.loads(slurp(self._path))
        self.device: str = stored["device"]
        self.desk: dict[str, dict[str, Any]] = stored.get("desk", {})
        self.changes: dict[tuple[str, int], Change] = {}
        self.seen: dict[str, int] = {}
        self.in_effect: list[Change] = []
        self.held: list[Change] = []
        self.receive(stored.get("changes", []))

    def save(self) -> None:
        stored = {
            "format": 1,
            "device": self.device,
            "changes": self.in_effect + self.held,
            "desk": self.desk,
        }
        swap_in(self._path, json.dumps(stored).encode())

    def receive(self, arrivals: list[Change]) -> None:
        for change in arrivals:
            known = self.changes.setdefault((change["by"], change["n"]), change)
            if known is change:
                self.held.append(change)
            elif known != change:
                raise Stop("forked")
        # A change has seen more than any change that it saw, so one pass in this order is enough.
        waiting, self.held = sorted(self.held, key=lambda change: sum(change["saw"].values())), []
        for change in waiting:
            if all(self.seen.get(device, 0) >= count for device, count in change["saw"].items()):
                self.seen[change["by"]] = change["n"]
                self.in_effect.append(change)
            else:
                self.held.append(change)

    def wanted(self) -> list[str]:
        ranges = []
        for device in sorted({device for change in self.held for device in change["saw"]}):
            top = max(change["saw"].get(device, 0) for change in self.held)
            start = self.seen.get(device, 0) + 1
            had = [change["n"] for change in self.held if change["by"] == device and change["n"] <= top]
            for stop in [*sorted(had), top + 1]:
                if start < stop:
                    ranges.append(f"{device}:{start}-{stop - 1}")
                start = stop + 1
        return ranges

    def make(self, **content: Any) -> Change:
        mine = self.seen.get(self.device, 0)
        if any(
            change["by"] == self.device or change["saw"].get(self.device, 0) > mine for change in self.held
        ):
            raise Stop("behind")
        change = {"by": self.device, "n": mine + 1, "saw": dict(self.seen), **content}
        self.receive([change])
        return change

    def touch(self, note_id: str, strikes: list[str], **puts: str) -> Change:
        return self.make(note=note_id, strikes=strikes, puts={"alive": "", **puts})

    def add(self, title: str, body: str) -> Change:
        ids = {change["note"] for change in self.in_effect if "note" in change}
        count = sum(id_order(note_id)[0] == self.device for note_id in ids)
        return self.touch(f"{self.device}-{count + 1}", [], title=title, body=body)

    def note(self, note_id: str) -> Note:
        try:
            return living_notes(self.in_effect)[note_id]
        except KeyError:
            raise Stop("no-note") from None

    def notes(self) -> list[Note]:
        return sorted(set(living_notes(self.in_effect).values()), key=lambda note: id_order(note.ids[0]))
