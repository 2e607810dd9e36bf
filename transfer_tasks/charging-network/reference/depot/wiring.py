# engram-canary-400fca66-9ae1-477c-9a20-173fe6bd918d
"""The tree of circuits and the chargers on it."""

from dataclasses import dataclass, field
from typing import NamedTuple

from depot.curves import Curve, Tally, blend, flat, revive
from depot.forms import Form, Json, as_count, insist

MINIMUM = 6
DEEPEST = 12
PHASES = (0, 1, 2)
Phases = tuple[int, ...]


def usable(amps: int) -> int:
    return amps if amps >= MINIMUM else 0


class Plate(NamedTuple):
    """What is fixed about a charger."""

    id: str
    circuit: str
    amps: int
    phases: Phases
    fallback: int
    hold: int
    box: str | None

    @classmethod
    def read(cls, form: Form) -> "Plate":
        given = form.items("phases") if form.has("phases") else [1, 2, 3]
        phases = tuple(sorted(as_count(phase, 1, 3) - 1 for phase in given))
        insist(phases and len(set(phases)) == len(phases))
        box = form.name("box") if form.has("box") else None
        amps = form.count("amps", MINIMUM, 32 if box else 80)
        fallback = form.count("fallback", 0, 0 if box else amps, usual=0)
        insist(usable(fallback) == fallback)
        hold = form.count("hold", 120, 600, usual=300)
        return cls(form.name("id"), form.name("circuit"), amps, phases, fallback, hold, box)

    def written(self) -> Json:
        return {**self._asdict(), "phases": [phase + 1 for phase in self.phases]}


class Command(NamedTuple):
    seq: int
    curve: Curve  # with the fallback after its end
    end: int
    lost: bool = False  # never sent: it stands for whatever a restoration has made us forget

    @classmethod
    def read(cls, row: Json) -> "Command":
        return cls(row["seq"], revive(row["curve"]), row["end"], row["lost"])

    def steps(self) -> list[list[int]]:
        inside = [point for point in self.curve if point[0] < self.end]
        ends = [start for start, _ in inside[1:]] + [self.end]
        return [[end, amps] for end, (_, amps) in zip(ends, inside, strict=True)]


class Circuit:
    def __init__(self, id: str, parent: "Circuit | None", rating: tuple[int, ...]) -> None:
        self.id = id
        self.parent = parent
        self.path: list[Circuit] = [self, *(parent.path if parent else [])]
        self.installed_as = rating
        self.rating = rating
        # The rating, but for what a root has lent and borrowed; and that as it stands for the shares.
        self.allowed = [flat(amps) for amps in rating]
        self.limit = rating
        self.load = [0, 0, 0]
        self.fallbacks = [0, 0, 0]
        self.ceiling = [Tally() for _ in PHASES]
        self.chargers: dict[str, Charger] = {}
        self.levels: list[dict[int, int]] = [{}, {}, {}]  # how many cars have each share above 0

    def slack(self, phase: int, now: int) -> Curve:
        return blend(now, int.__sub__, self.allowed[phase], self.ceiling[phase].curve(now))

    def safe_from(self, now: int) -> int | None:
        over = blend(now, lambda *slack: min(slack) < 0, *(self.slack(phase, now) for phase in PHASES))
        start, still_over = over[-1]
        return None if still_over else max(start, now)


@dataclass(eq=False)
class Charger:
    plate: Plate
    circuit: Circuit
    wish: int = 0  # 0 without a car
    ticket: int = 0
    share: int = 0
    ceiling: Curve = field(default=flat(0))
    # From the last that was acknowledged to the latest: any of them may be the one in force.
    commands: list[Command] = field(default_factory=list)
    acked: int = 0
    sent_at: int = 0

    def set_ceiling(self, ceiling: Curve) -> None:
        if ceiling == self.ceiling:
            return
        for circuit in self.circuit.path:
            for phase in self.plate.phases:
                circuit.ceiling[phase].add(self.ceiling, -1)
                circuit.ceiling[phase].add(ceiling)
        self.ceiling = ceiling

    def room(self, now: int) -> Curve:
        """The most that it could be allowed, whatever the others turn out to do."""
        slacks = [circuit.slack(phase, now) for circuit in self.circuit.path for phase in self.plate.phases]
        return blend(now, lambda own, *slack: own + min(slack), self.ceiling, *slacks)


class Site:
    def __init__(self) -> None:
        self.root: Circuit | None = None
        self.circuits: dict[str, Circuit] = {}
        self.chargers: dict[str, Charger] = {}
        self.former_circuits: set[str] = set()
        self.former_chargers: set[str] = set()

    def circuit(self, id: str) -> Circuit:
        insist(id in self.circuits, "unknown")
        return self.circuits[id]

    def charger(self, id: str) -> Charger:
        insist(id in self.chargers, "unknown")
        return self.chargers[id]

    def ever_had(self, id: str) -> str:
        insist(id in self.chargers or id in self.former_chargers, "unknown")
        return id

    def draft_circuits(self, forms: list[Form]) -> dict[str, Circuit]:
        """The new ones among them, not yet part of the site."""
        drafts: dict[str, Circuit] = {}
        rooted = self.root is not None
        for form in forms:
            id, rating = form.name("id"), form.rating("limit")
            parent = None
            if form.has("parent"):
                parent = drafts.get(form.name("parent")) or self.circuit(form.name("parent"))
            if known := drafts.get(id) or self.circuits.get(id):
                insist(known.parent is parent and known.installed_as == rating, "conflict")
                continue
            insist(id not in self.former_circuits and (parent or not rooted), "conflict")
            drafts[id] = Circuit(id, parent, rating)
            insist(len(drafts[id].path) <= DEEPEST)
            rooted = True
        return drafts

    def draft_chargers(self, forms: list[Form], circuits: dict[str, Circuit]) -> list[Charger]:
        drafts: dict[str, Charger] = {}
        for plate in map(Plate.read, forms):
            circuit = circuits.get(plate.circuit) or self.circuit(plate.circuit)
            insist(plate.id not in self.former_chargers, "conflict")
            if known := drafts.get(plate.id) or self.chargers.get(plate.id):
                insist(known.plate == plate, "conflict")
            else:
                drafts[plate.id] = Charger(plate, circuit)
        return list(drafts.values())

    def check_room(self, draws: dict[Charger, int], now: int) -> None:
        """New chargers draw at once, before anybody can be told to make way."""
        extra: dict[tuple[Circuit, int], list[int]] = {}
        for charger, amps in draws.items():
            for circuit in charger.circuit.path if amps else []:
                for phase in charger.plate.phases:
                    sums = extra.setdefault((circuit, phase), [0, 0])
                    sums[0] += charger.plate.fallback
                    sums[1] += amps
        for (circuit, phase), (fallbacks, _) in extra.items():
            insist(circuit.fallbacks[phase] + fallbacks <= circuit.rating[phase], "overload")
        for (circuit, phase), (_, amps) in extra.items():
            insist(all(spare >= amps for _, spare in circuit.slack(phase, now)), "busy")

    def add_circuits(self, circuits: dict[str, Circuit]) -> None:
        self.circuits.update(circuits)
        self.root = self.root or next(iter(circuits.values()), None)

    def attach(self, charger: Charger, draw: int) -> None:
        self.chargers[charger.plate.id] = charger
        charger.commands = [Command(0, flat(charger.plate.fallback), 0)]
        charger.set_ceiling(flat(draw))
        for circuit in charger.circuit.path:
            circuit.chargers[charger.plate.id] = charger
            for phase in charger.plate.phases:
                circuit.fallbacks[phase] += charger.plate.fallback

    def remove_branch(self, top: Circuit) -> None:
        """Its cars must have been unplugged."""
        for id, charger in list(top.chargers.items()):
            charger.set_ceiling(flat(0))
            for circuit in charger.circuit.path:
                del circuit.chargers[id]
                for phase in charger.plate.phases:
                    circuit.fallbacks[phase] -= charger.plate.fallback
            del self.chargers[id]
            self.former_chargers.add(id)
        for circuit in self.branch(top):
            del self.circuits[circuit.id]
            self.former_circuits.add(circuit.id)

    def branch(self, top: Circuit) -> list[Circuit]:
        return [circuit for circuit in self.circuits.values() if top in circuit.path]
