# engram-canary-400fca66-9ae1-477c-9a20-173fe6bd918d
"""Loans between controllers.

Each letter holds its writer's whole position, so the newest is all that counts. A lender sets aside
the most of all its offers since the one that the borrower last saw, and of older ones as much as the
borrower says it is still over by. Everybody works out the same pairing of spare amps and shortfalls
from the positions that they have heard.
"""

from dataclasses import dataclass, field

from depot.curves import Curve, before, blend, flat, highest, revive
from depot.forms import Json
from depot.wiring import PHASES, Circuit

TERM = 600
HEARTBEAT = 30
Offer = list[Curve]  # one for each phase


def nothing() -> Offer:
    return [flat(0)] * 3


@dataclass
class Neighbour:
    serial: int = 0
    wrote_at: int = 0
    surplus: list[int] = field(default_factory=lambda: [0, 0, 0])
    borrowed: Offer = field(default_factory=nothing)
    borrowed_number: int = 0
    unreturned: Offer = field(default_factory=nothing)
    offers: dict[int, Offer] = field(default_factory=lambda: {0: nothing()})
    last_letter: Json = field(default_factory=dict)
    mailed_at: int = 0

    def set_aside(self, phase: int, now: int) -> Curve:
        return highest(now, (offer[phase] for offer in [self.unreturned, *self.offers.values()]))

    def take_back(self, seen: int, over: Offer, now: int) -> None:
        older = [self.unreturned, *(self.offers.pop(n) for n in sorted(self.offers) if n < seen)]
        current = self.offers.get(seen, nothing())
        self.unreturned = [
            blend(now, _still_out, current[phase], over[phase], *(offer[phase] for offer in older))
            for phase in PHASES
        ]

    def make_offer(self, offer: Offer, now: int) -> None:
        number = max(self.offers)
        current = {n: [blend(now, int, curve) for curve in old] for n, old in self.offers.items()}
        self.offers = {n: old for n, old in current.items() if n == number or old != nothing()}
        if offer != self.offers[number]:
            self.offers[number + 1] = offer


class Pool:
    def __init__(self) -> None:
        self.name = "main"
        self.neighbours: dict[str, Neighbour] = {}
        self._serial = 0

    def allowed(self, root: Circuit, now: int) -> list[Curve]:
        curves = []
        for phase in PHASES:
            parts = [flat(root.rating[phase])]
            for other in self.neighbours.values():
                parts.append(blend(now, int.__sub__, other.borrowed[phase], other.set_aside(phase, now)))
            curves.append(blend(now, lambda *amps: sum(amps), *parts))
        return curves

    def meet(self, names: list[str]) -> None:
        for name in names:
            if name != self.name:
                self.neighbours.setdefault(name, Neighbour())

    def read(self, letter: Json, now: int) -> None:
        self.meet(letter["members"])
        other = self.neighbours[letter["from"]]
        if letter["serial"] <= other.serial:
            return
        other.serial, other.wrote_at, other.surplus = letter["serial"], letter["at"], letter["surplus"]
        other.borrowed = [revive(curve) for curve in letter["offer"]]
        other.borrowed_number = letter["number"]
        other.take_back(letter["seen"], [revive(curve) for curve in letter["over"]], now)

    def lend(self, root: Circuit, surplus: list[int], now: int) -> None:
        targets = [self._pairing(surplus[phase], phase, now) for phase in PHASES]
        for name, other in sorted(self.neighbours.items()):
            offer = []
            for phase in PHASES:
                taken = [rest.set_aside(phase, now) for rest in self.neighbours.values() if rest is not other]
                taken.append(root.ceiling[phase].curve(now))
                bounds = flat(targets[phase].get(name, 0)), flat(root.rating[phase])
                offer.append(blend(now, _lendable, before(other.wrote_at + TERM), *bounds, *taken))
            other.make_offer(offer, now)

    def _pairing(self, surplus: int, phase: int, now: int) -> dict[str, int]:
        """What this controller should lend to whom."""
        heard = {name: o.surplus[phase] for name, o in self.neighbours.items() if now < o.wrote_at + TERM}
        ahead = sum(amps for name, amps in heard.items() if name < self.name and amps > 0)
        loans = {}
        for name, amps in sorted(heard.items()):
            covered = min(max(-amps, 0), ahead)
            ahead -= covered
            loans[name] = max(min(-amps - covered, surplus), 0)
            surplus -= loans[name]
        return loans

    def write(self, root: Circuit, surplus: list[int], now: int) -> list[Json]:
        over = [blend(now, lambda slack: max(-slack, 0), root.slack(phase, now)) for phase in PHASES]
        mail = []
        for name, other in sorted(self.neighbours.items()):
            number = max(other.offers)
            position = {
                "members": sorted([self.name, *self.neighbours]),
                "surplus": surplus,
                "number": number,
                "seen": other.borrowed_number,
                "over": over,
            }
            if position != other.last_letter or now >= other.mailed_at + HEARTBEAT:
                other.last_letter, other.mailed_at = position, now
                self._serial += 1
                heading = {"from": self.name, "serial": self._serial, "at": now}
                mail.append({"to": name, "body": {**heading, **position, "offer": other.offers[number]}})
        return mail


def _still_out(current: int, over: int, *older: int) -> int:
    return min(max(older), current + over)


def _lendable(running: int, target: int, own: int, *taken: int) -> int:
    return max(min(target, own - sum(taken)), 0) if running else 0
