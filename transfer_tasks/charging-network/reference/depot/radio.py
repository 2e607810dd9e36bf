# engram-canary-400fca66-9ae1-477c-9a20-173fe6bd918d
"""Commands that take the chargers towards their shares, and are safe whichever of them arrive."""

from heapq import heappop, heappush

from depot.boxes import Box
from depot.curves import Curve, Tally, before, blend, first_when, flat, highest, lowest_value
from depot.forms import Json, insist
from depot.shares import Shares
from depot.wiring import PHASES, Charger, Circuit, Command, Site, usable

LOOKAHEAD = 60
REPEAT_AFTER = 30


class Radio:
    def __init__(self, site: Site, shares: Shares, boxes: dict[str, Box]) -> None:
        self._site = site
        self._shares = shares
        self._boxes = boxes
        self.suspects: set[str] = set()  # circuits whose limit may have dropped below their ceiling
        self._alarms: list[tuple[int, str]] = []
        self._alarm_of: dict[str, int] = {}
        self._held_back: dict[Circuit, set[str]] = {}
        self._woken: set[str] = set()

    def wake(self, circuits: list[Circuit]) -> None:
        """Room may have come free on these."""
        for circuit in circuits:
            self._woken.update(self._held_back.pop(circuit, ()))

    def acknowledge(self, acks: list[tuple[Charger, int]], now: int) -> None:
        for charger, seq in acks:
            insist(seq <= charger.commands[-1].seq, "unknown")
        for charger, seq in acks:
            if seq > charger.acked:
                charger.acked = seq
                self.recount(charger, now)
                self.wake(charger.circuit.path)

    def recount(self, charger: Charger, now: int) -> None:
        live = [command for command in charger.commands if command.seq >= charger.acked]
        # Commands end in the order of their numbers, and one that has ended speaks for all before it.
        ended = sum(command.end <= now for command in live)
        charger.commands = live[max(ended - 1, 0) :]
        charger.set_ceiling(highest(now, (command.curve for command in charger.commands)))

    def step(self, now: int) -> list[Json]:
        cuts = self._relieve(now)
        due = self._shares.moved | self._woken | cuts.keys() | self._ringing(now) | self._boxes.keys()
        self._shares.moved, self._woken = set(), set()
        sent = []
        for id in sorted(id for id in due if id in self._site.chargers):
            charger = self._site.chargers[id]
            if id in self._boxes:
                self._boxes[id].plan(lowest_value(cuts[id]) if id in cuts else None, now)
                continue
            if self._renew(charger, cuts.get(id), now) or self._repeat_is_due(charger, now):
                charger.sent_at = now
                latest = charger.commands[-1]
                sent.append({"charger": id, "seq": latest.seq, "steps": latest.steps()})
            self._set_alarm(charger, now)
        return sent

    def _renew(self, charger: Charger, cut: Curve | None, now: int) -> bool:
        latest, share, fallback = charger.commands[-1], charger.share, charger.plate.fallback
        end = now + charger.plate.hold

        def best(running: int, room: int, kept: int) -> int:
            return usable(min(share, max(room, kept))) if running else fallback

        room = charger.room(now) if share else flat(0)
        # A forgotten command may as well have given nothing, so none of its amps can be kept unchecked.
        wanted = blend(now, best, before(end), room, flat(0) if latest.lost else cut or latest.curve)
        excess = first_when(now, lambda amps: amps > share, latest.curve)
        gain = first_when(now, int.__gt__, wanted, latest.curve)
        too_high = excess is not None and excess < max(latest.end, now + LOOKAHEAD)
        too_low = gain is not None and gain < now + LOOKAHEAD
        if not (cut or too_high or too_low or latest.lost):
            return False
        charger.commands.append(Command(latest.seq + 1, wanted, end))
        self.recount(charger, now)
        return True

    @staticmethod
    def _repeat_is_due(charger: Charger, now: int) -> bool:
        latest = charger.commands[-1]
        return latest.seq > charger.acked and charger.sent_at + REPEAT_AFTER <= now < latest.end

    def _chances(self, charger: Charger, now: int) -> Curve:
        """When it is short and might rise. It is left waiting on the lowest circuits in its way."""
        latest = charger.commands[-1].curve
        chances = blend(now, lambda amps: amps < charger.share, latest)
        for circuit in charger.circuit.path:
            if not _soon(chances, now):
                break
            slacks = [circuit.slack(phase, now) for phase in charger.plate.phases]
            blocked = blend(now, _blocked, chances, latest, charger.ceiling, *slacks)
            if _soon(blocked, now):
                self._held_back.setdefault(circuit, set()).add(charger.plate.id)
                chances = blend(now, int.__sub__, chances, blocked)
        return chances

    def _set_alarm(self, charger: Charger, now: int) -> None:
        latest, times = charger.commands[-1], []
        chances = self._chances(charger, now)
        astray = first_when(now, lambda amps, chance: chance or amps > charger.share, latest.curve, chances)
        if astray is not None:
            times.append(astray - LOOKAHEAD + 1)
        if latest.seq > charger.acked and now < latest.end:
            times.append(charger.sent_at + REPEAT_AFTER)
        if times and self._alarm_of.get(charger.plate.id) != min(times):
            self._alarm_of[charger.plate.id] = min(times)
            heappush(self._alarms, (min(times), charger.plate.id))

    def _ringing(self, now: int) -> set[str]:
        ringing = set()
        while self._alarms and self._alarms[0][0] <= now:
            instant, id = heappop(self._alarms)
            if self._alarm_of.get(id) == instant:
                del self._alarm_of[id]
                ringing.add(id)
        return ringing

    def _relieve(self, now: int) -> dict[str, Curve]:
        """Lowering to the shares mends only the present: later on, commands overlap with fallbacks."""
        cuts: dict[str, Curve] = {}
        for id in sorted(self.suspects):
            circuit = self._site.circuits.get(id)
            if circuit is None or circuit.safe_from(now) == now:
                self.suspects.remove(id)
                continue
            for phase in PHASES:
                self._cut_boxes(circuit, phase, cuts, now)
                self._cut_commands(circuit, phase, cuts, now)
        return cuts

    def _intent(self, charger: Charger, cuts: dict[str, Curve], now: int) -> Curve:
        """No less than what the charger will be left with after this step, where room is short."""
        id, latest = charger.plate.id, charger.commands[-1]
        if id in cuts:
            return cuts[id]
        if id in self._boxes:
            return flat(min(self._boxes[id].budget, charger.share))
        bound = before(max(latest.end, now + LOOKAHEAD))
        return blend(now, lambda amps, held: min(amps, charger.share) if held else amps, latest.curve, bound)

    def _cut_boxes(self, circuit: Circuit, phase: int, cuts: dict[str, Curve], now: int) -> None:
        spare = lowest_value(blend(now, int, circuit.allowed[phase])) - circuit.fallbacks[phase]
        for id, box in self._boxes.items():
            if id in circuit.chargers and phase in box.charger.plate.phases:
                amps = lowest_value(self._intent(box.charger, cuts, now))
                cuts[id] = flat(usable(min(amps, spare)))
                spare -= lowest_value(cuts[id])

    def _cut_commands(self, circuit: Circuit, phase: int, cuts: dict[str, Curve], now: int) -> None:
        on_phase = [charger for charger in circuit.chargers.values() if phase in charger.plate.phases]
        intents = {charger: self._intent(charger, cuts, now) for charger in on_phase}
        total = Tally()
        total.add(circuit.allowed[phase], -1)
        for intent in intents.values():
            total.add(intent)
        for charger in sorted(on_phase, key=lambda charger: -charger.ticket):
            if charger.plate.box:
                continue
            cut = blend(now, _less, intents[charger], total.curve(now), before(now + charger.plate.hold))
            if cut != intents[charger]:
                total.add(intents[charger], -1)
                total.add(cut)
                cuts[charger.plate.id] = cut


def _soon(curve: Curve, now: int) -> bool:
    return any(holds for start, holds in curve if start < now + LOOKAHEAD)


def _blocked(short: int, amps: int, ceiling: int, *slack: int) -> int:
    return short and usable(ceiling + min(slack)) <= amps


def _less(amps: int, excess: int, within_reach: int) -> int:
    return usable(amps - excess) if excess > 0 and within_reach else amps
