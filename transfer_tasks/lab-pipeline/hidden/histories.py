# engram-canary-cae06732-795b-4892-9c95-19b37ab162a3
"""Seeded histories of changes, with the twin's answers after each."""

import random

from support import dose, fill, full_lab, op, pour, read, serial, spill, wash
from twin import Twin

VESSELS = [*"abcdefgh", *(f"P:{row}{column}" for row in "ABC" for column in (1, 2, 3, 4))]
SAMPLES = [f"s{number}" for number in range(7)]
LOTS = [f"lot{number}" for number in range(5)]
MIX = {"fill": 4, "dose": 4, "pour": 9, "wash": 4, "spill": 0.3, "read": 6}


class History:
    """`stage` is the last one whose features it uses."""

    def __init__(self, bench, seed, stage, vessels=VESSELS, tips=0.15, controls=0.0, **mix):
        self.lab, self.twin = full_lab(bench, f"data{seed}"), Twin({"P": (3, 4)})
        self.dice, self.stage = random.Random(seed), stage
        self.vessels, self.tips, self.controls, self.mix = vessels, tips, controls, {**MIX, **mix}

    def entry(self, kind=None, **extra):
        dice = self.dice
        kind = kind or dice.choices(list(self.mix), list(self.mix.values()))[0]
        one, other = dice.sample(self.vessels, 2)
        extra["at"], ul = dice.randrange(60), dice.randrange(60)
        if kind == "fill":
            return fill(one, dice.choice(SAMPLES), 2 * ul, **extra)
        if kind == "dose":
            return dose("P" if dice.random() < 0.1 else one, dice.choice(LOTS), ul, **extra)
        if kind == "pour":
            return pour(one, other, ul, tip="T" if dice.random() < self.tips else None, **extra)
        if kind == "wash":
            return wash(dice.choices([one, "T", "P"], [8, 2, 1])[0], **extra)
        if kind == "spill":
            return spill("P", **extra)
        if dice.random() < self.controls:
            extra["control"] = True
        return read(f"r{next(serial)}", one, dice.choice(["flu", "flu", "rsv"]), **extra)

    def _recall(self):
        dice = self.dice
        start = dice.randrange(40)
        terms = dice.choice([{}, {"from": start}, {"until": start + 1}, {"from": start, "until": start + 15}])
        if self.stage >= 10 and dice.random() < 0.85:
            terms["strength"] = dice.choice([2, 4, 5, 6, 8, 9, 9])
        return op("recall", id=f"n{dice.randrange(3)}", lot=dice.choice(LOTS), **terms)

    def measurement(self, share):
        names = [name for name, entry in self.twin.entries.items() if entry["kind"] == "read"]
        values = {name: self.dice.choice([3, 49, 50, 80]) for name in names if self.dice.random() < share}
        self.twin.values.update(values)
        return self.lab.export(values)

    def change(self):
        """The next request. The twin has taken it already."""
        dice, twin = self.dice, self.twin
        roll = dice.random()
        if len(twin.entries) < 30 or roll < 0.25:
            request = op("record", entries=[self.entry() for _ in range(10 if len(twin.entries) < 30 else 2)])
        elif roll < 0.45:
            names = dice.sample(sorted(twin.entries), 2)
            request = op("amend", entries=[self.entry(twin.entries[name]["kind"], id=name) for name in names])
        elif roll < 0.6:
            request = op("strike", ids=dice.sample(sorted(twin.entries), 2))
        elif roll < 0.68 and twin.recalls:
            request = op("lift", id=dice.choice(sorted(twin.recalls)))
        elif roll < 0.73 and self.stage >= 10:
            request = op("tolerate", assay=dice.choice(["flu", "rsv"]), level=dice.randrange(5))
        elif roll < 0.83 or self.stage < 5:
            request = self._recall()
        else:
            request = self.measurement(0.5)
        twin.apply(request)
        return request

    def questions(self, vessels=None):
        """Pairs of a request and what it must answer."""
        dice, twin, levels = self.dice, self.twin, self.stage >= 10
        vessel, at, lot = dice.choice(self.vessels), dice.randrange(60), dice.choice(LOTS)
        asked = [(op("look", vessel=vessel, at=at), twin.replay(at).look(vessel, levels))]
        twin.replay()
        for vessel in vessels or dice.sample([*self.vessels, "T"], 2):
            asked.append((op("look", vessel=vessel), twin.look(vessel, levels)))
        asked += [(op("spoiled"), {"readings": twin.spoiled()}), (op("reach", lot=lot), twin.reach(lot))]
        if twin.readings:
            name = dice.choice(sorted(twin.readings))
            asked.append((op("reading", id=name), twin.readings[name].listed()))
        if self.stage >= 5:
            asked.append((op("calls", samples=SAMPLES), {"calls": twin.calls(SAMPLES)}))
        return asked

    def play(self, changes):
        for _ in range(changes):
            self.lab.expect(self.change())
            for request, wanted in self.questions():
                self.lab.expect(request, **wanted)
        return self.lab.run()
