# engram-canary-400fca66-9ae1-477c-9a20-173fe6bd918d
"""Loans between controllers.

Each letter holds its writer's whole position, so the newest is all that counts. A lender sets aside
the most of all its offers since the one that the borrower last saw, and of older ones as much as the
borrower says it is still over by. Everybody works out the same pairing of spare amps and shortfalls
from the positions that they have heard.

After a restoration any neighbour, known or not, may hold any part of what could have been lent. All
of that stays set aside until each has answered a letter written since, or the loans have run out.
"""

from dataclasses import dataclass, field

from depot.curves import Curve, before, blend, flat, highest, revive
from depot.forms import Json
from depot.wiring import PHASES, Circuit

TERM = 600
HEARTBEAT = 30
NUMBERS_A_SECOND = 10**6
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
    suspect: bool = False  # it may have had loans that a restoration has made us forget
    answered: bool = True  # it has since told how much of them it still uses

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


@dataclass
class Doubt:
    since: int
    number: int  # of the first offer made since
    lent: Offer  # the most that all suspects together can have had
    rating: tuple[int, ...]  # nothing lent later takes their sum beyond this
    lifted: bool = False

    def neighbour(self) -> Neighbour:
        return Neighbour(unreturned=self.lent, offers={self.number: nothing()}, suspect=True, answered=False)


class Pool:
    def __init__(self) -> None:
        self.name = "main"
        self.neighbours: dict[str, Neighbour] = {}
        self._serial = 0
        self._doubt: Doubt | None = None

    def forget(self, root: Circuit, lendable: Offer, now: int) -> None:
        """Nothing that we believe about loans can be relied on any more."""
        self._serial = max(self._serial, now * NUMBERS_A_SECOND)
        lent = [highest(now, [lendable[phase], self._lent(phase, now)]) for phase in PHASES]
        number = max(self._serial, *(max(other.offers) + 1 for other in self.neighbours.values()))
        self._doubt = Doubt(now, number, lent, root.rating)
        for name, old in self.neighbours.items():
            self.neighbours[name] = self._doubt.neighbour()
            self.neighbours[name].serial = old.serial

    def _doubting(self) -> Doubt | None:
        return self._doubt if self._doubt and not self._doubt.lifted else None

    def _lent(self, phase: int, now: int) -> Curve:
        others = self.neighbours.values()
        parts = [other.set_aside(phase, now) for other in others if not other.suspect]
        if doubt := self._doubting():
            parts.append(doubt.lent[phase])
        elif doubt := self._doubt:
            each = [other.set_aside(phase, now) for other in others if other.suspect]
            parts.append(blend(now, _together, doubt.lent[phase], flat(doubt.rating[phase]), *each))
        return blend(now, lambda *amps: sum(amps), *parts)

    def allowed(self, root: Circuit, now: int) -> list[Curve]:
        if self._doubt and now >= self._doubt.since + TERM:
            self._doubt.lifted = True
        curves = []
        for phase in PHASES:
            parts = [flat(root.rating[phase]), *(other.borrowed[phase] for other in self.neighbours.values())]
            curves.append(blend(now, lambda lent, *amps: sum(amps) - lent, self._lent(phase, now), *parts))
        return curves

    def meet(self, names: list[str]) -> None:
        doubt = self._doubting()
        for name in names:
            if name != self.name and name not in self.neighbours:
                self.neighbours[name] = doubt.neighbour() if doubt else Neighbour()

    def receive(self, letter: Json, now: int) -> None:
        # What an older letter offers may have been handed back in the time that is forgotten.
        if self._doubt is None or letter["at"] >= self._doubt.since:
            self.read(letter, now)

    def read(self, letter: Json, now: int) -> None:
        self.meet(letter["members"])
        other = self.neighbours[letter["from"]]
        if letter["serial"] <= other.serial:
            return
        other.serial, other.wrote_at, other.surplus = letter["serial"], letter["at"], letter["surplus"]
        other.borrowed = [revive(curve) for curve in letter["offer"]]
        other.borrowed_number = letter["number"]
        if self._doubt and other.suspect:
            if letter["seen"] < self._doubt.number:
                return
            other.answered = True
            self._doubt.lifted |= all(each.answered for each in self.neighbours.values())
        other.take_back(letter["seen"], [revive(curve) for curve in letter["over"]], now)

    def lend(self, root: Circuit, surplus: list[int], now: int) -> None:
        if self._doubting():
            return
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


def _together(forgotten: int, rating: int, *each: int) -> int:
    return min(sum(each), max(forgotten, rating))


def _lendable(running: int, target: int, own: int, *taken: int) -> int:
    return max(min(target, own - sum(taken)), 0) if running else 0
