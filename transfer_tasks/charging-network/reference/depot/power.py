# engram-canary-400fca66-9ae1-477c-9a20-173fe6bd918d
"""The requests that concern current."""

from collections.abc import Callable

from depot.boxes import Box
from depot.curves import flat, value_at
from depot.forms import Form, Json, insist
from depot.pool import Pool
from depot.radio import Radio
from depot.shares import Shares
from depot.wiring import MINIMUM, PHASES, Circuit, Site


class Power:
    def __init__(self) -> None:
        self.site = Site()
        self.shares = Shares()
        self.boxes: dict[str, Box] = {}
        self.radio = Radio(self.site, self.shares, self.boxes)
        self.pool = Pool()

    def follow_loans(self, now: int) -> None:
        """Loans run out without a request to say so."""
        if (root := self.site.root) and self.pool.neighbours:
            root.allowed = self.pool.allowed(root, now)
            self.shares.set_limit(root, tuple(max(value_at(curve, now), 0) for curve in root.allowed))

    def install(self, form: Form, now: int, budget_in: Callable[[str], int]) -> Json:
        circuits = self.site.draft_circuits(form.forms("circuits"))
        draws = {
            charger: budget_in(charger.plate.box) if charger.plate.box else charger.plate.fallback
            for charger in self.site.draft_chargers(form.forms("chargers"), circuits)
        }
        self.site.check_room(draws, now)
        self.site.add_circuits(circuits)
        for charger, amps in draws.items():
            self.site.attach(charger, amps)
            self.shares.signs.note_bay(charger)
            if charger.plate.box:
                self.boxes[charger.plate.id] = Box(charger, charger.plate.box, amps)
            elif amps:
                self.shares.moved.add(charger.plate.id)
        return {}

    def plug(self, form: Form) -> Json:
        wishes = {}
        for car in form.needing("cars").forms("cars"):
            charger = self.site.charger(car.name("charger"))
            insist(charger not in wishes)
            wishes[charger] = min(car.count("amps", MINIMUM, 80), charger.plate.amps)
        self.shares.set_wishes(wishes)
        return {}

    def unplug(self, form: Form) -> Json:
        self.shares.set_wishes(
            {self.site.charger(id): 0 for id in form.needing("chargers").names("chargers")}
        )
        return {}

    def list_shares(self, form: Form) -> Json:
        if form.has("chargers"):
            return {"shares": {id: self.site.charger(id).share for id in form.names("chargers")}}
        return {"shares": {id: charger.share for id, charger in self.site.chargers.items() if charger.wish}}

    def guide(self, form: Form) -> Json:
        top = self.site.circuit(form.name("circuit")) if form.has("circuit") else self.site.root
        return self.shares.signs.best(top, form.count("amps", MINIMUM, 80))

    def describe(self, form: Form, now: int) -> Json:
        circuit = self.site.circuit(form.name("id"))
        return {
            "limit": circuit.limit,
            "load": circuit.load,
            "ceiling": [tally.curve(now)[0][1] for tally in circuit.ceiling],
            "safe_from": circuit.safe_from(now),
        }

    def rate(self, form: Form) -> Json:
        circuit, rating = self.site.circuit(form.name("id")), form.rating("limit")
        insist(circuit.parent or not self.pool.neighbours, "conflict")
        insist(all(circuit.fallbacks[phase] <= rating[phase] for phase in PHASES), "overload")
        self.set_rating(circuit, rating)
        return {}

    def set_rating(self, circuit: Circuit, rating: tuple[int, ...]) -> None:
        circuit.rating, circuit.allowed = rating, [flat(amps) for amps in rating]
        self.shares.set_limit(circuit, rating)
        self.radio.suspects.add(circuit.id)
        self.radio.wake([circuit])

    def acknowledge(self, form: Form, now: int) -> Json:
        rows = form.needing("acks").forms("acks")
        acks = [(self.site.charger(row.name("charger")), row.count("seq", 1)) for row in rows]
        self.radio.acknowledge(acks, now)
        return {}

    def step(self, now: int, last_tick_in: Callable[[str], list[int]]) -> Json:
        for box in self.boxes.values():
            box.observe(*last_tick_in(box.folder))
            self.radio.wake(box.charger.circuit.path)
        root = self.site.root
        if root is None or not self.pool.neighbours:
            return {"commands": self.radio.step(now), "mail": []}
        surplus = [root.rating[p] - root.fallbacks[p] - self.shares.need[p] for p in PHASES]
        self.pool.lend(root, surplus, now)
        self.follow_loans(now)
        self.radio.suspects.add(root.id)
        self.radio.wake([root])
        commands = self.radio.step(now)
        return {"commands": commands, "mail": self.pool.write(root, surplus, now)}
