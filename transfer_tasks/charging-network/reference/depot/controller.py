# engram-canary-400fca66-9ae1-477c-9a20-173fe6bd918d
"""All of a controller's state: a function of its requests, their times, and what it saw in files."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from depot import boxfiles, handover, recovery
from depot.bills import Bills
from depot.cards import Cards
from depot.forms import Declined, Form, Json, insist
from depot.meters import Meters
from depot.power import Power

QUESTIONS = {"shares", "circuit", "guide", "session", "energy", "billed", "exposure", "card"}


class Controller:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.power = Power()
        self._meters = Meters(self.power.site)
        self._bills = Bills(self._meters)
        self._cards = Cards(self.power.site)
        self._splits: dict[str, tuple[object, Json]] = {}
        self._adopted: Json | None = None

    def perform(self, form: Form, now: int, sights: Json) -> Json:
        """`sights` holds what was read from files. It is filled the first time, and relied on in a replay."""

        def looking(read: Callable[[Path], Any]) -> Callable[[str], Any]:
            def look(box: str) -> Any:
                if box not in sights:
                    insist((self._folder / box).is_dir(), "unknown")
                    sights[box] = read(self._folder / box)
                return sights[box]

            return look

        power = self.power
        power.follow_loans(now)
        match form.name("op"):
            case "install":
                return power.install(form, now, looking(boxfiles.read_budget))
            case "step":
                return power.step(now, looking(boxfiles.last_tick))
            case "ack":
                return power.acknowledge(form, now)
            case "circuit":
                return power.describe(form, now)
            case "mail":
                return self._mail(form, now)
            case "split":
                return self._split(form, now)
            case "adopt":
                return self._adopt(form, now)
            case "restored":
                return self._restored(form, now, looking(boxfiles.read_budget))
            case op:
                return self._timeless(op)(form)

    def _timeless(self, op: str) -> Callable[[Form], Json]:
        handlers = {
            "plug": self.power.plug,
            "unplug": self.power.unplug,
            "shares": self.power.list_shares,
            "guide": self.power.guide,
            "rate": self.power.rate,
            "record": self._meters.record,
            "session": self._meters.describe_session,
            "energy": self._meters.describe_meter,
            "bill": self._bills.issue,
            "billed": self._bills.describe,
            "credit": self._cards.credit,
            "permit": self._cards.permit,
            "revoke": self._cards.revoke,
            "list": self._cards.next_list,
            "report": self._cards.report,
            "exposure": self._cards.describe_account,
            "card": self._cards.describe_card,
        }
        if op not in handlers:
            raise Declined("invalid")
        return handlers[op]

    def _split(self, form: Form, now: int) -> Json:
        name, circuit, own = form.name("name"), form.name("circuit"), form.rating("limit")
        if name not in self._splits:
            parcel = handover.split(self.power, name, self.power.site.circuit(circuit), own, now)
            self._splits[name] = (circuit, own), parcel
        terms, parcel = self._splits[name]
        insist(terms == (circuit, own), "conflict")
        return {"parcel": parcel}

    def _adopt(self, form: Form, now: int) -> Json:
        parcel = Form(form.fields.get("parcel"))
        if parcel.fields != self._adopted:
            insist(parcel.has("radio"))
            insist(self.power.site.root is None, "conflict")
            handover.adopt(self.power, parcel.fields, now)
            self._adopted = parcel.fields
        return {}

    def _restored(self, form: Form, now: int, budget_in: Callable[[str], int]) -> Json:
        bills = [recovery.read_bill(row) for row in form.forms("bills")]
        lists = [recovery.read_list(row, self.power.site) for row in form.forms("lists")]
        budgets = {id: budget_in(box.folder) for id, box in self.power.boxes.items()}
        recovery.doubt_current(self.power, budgets, now)
        for key, answer in sorted(bills, key=lambda bill: bill[1]["number"]):
            self._bills.recall(key, answer)
        for charger, version, caps in sorted(lists, key=lambda sent: sent[1]):
            self._cards.recall(charger, version, caps)
        return {}

    def _mail(self, form: Form, now: int) -> Json:
        letter = Form(form.fields.get("body"))
        insist(letter.has("serial"))
        insist(self.power.pool.neighbours, "unknown")
        self.power.pool.receive(letter.fields, now)
        return {}

    def write_budgets(self) -> Json:
        """Put decided budgets in their files, and tell where each log stood afterwards."""
        ticks = {}
        for id, box in self.power.boxes.items():
            if box.written_at is None:
                boxfiles.write_budget(self._folder / box.folder, box.budget)
                ticks[id] = boxfiles.last_tick(self._folder / box.folder)[0]
        return ticks

    def note_written(self, ticks: Json) -> None:
        for id, tick in ticks.items():
            self.power.boxes[id].written_at = tick
