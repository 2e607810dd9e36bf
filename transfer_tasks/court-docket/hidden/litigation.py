# engram-canary-0ee08769-f01f-4e38-9534-5dbecfcadfbf
"""Seeded random lawsuits. Items name only those earlier in one shuffled order, so there are no circles."""

import random

from audit import plus
from support import case, closure, deadline, entry, goal, seal, stay

CALLERS = (None, "ada", "judge", "clerk")


class Lawsuit:
    def __init__(self, seed, cases=("cv",), sealed=False, related=False):
        self.random = random.Random(seed)
        self.cases, self.sealed, self.related = cases, sealed, related
        self.entries = [f"{c}:{name}" for c in cases for name in ("e1", "e2", "e3", "ada.e4", "bob.e5")]
        self.order = [
            f"{c}:{name}" for c in cases for name in ("d1", "d2", "d3", "d4", "d5", "d6", "s1", "s2")
        ]
        self.seals = [f"{c}:{name}" for c in cases for name in ("o1", "o2")] if sealed else []

    def some(self, ids, id, least, most):
        ids = [other for other in ids if other[:2] == id[:2] or (self.related and self.chance(0.3))]
        return self.random.sample(ids, min(len(ids), self.random.randint(least, most)))

    def one(self, ids, id, odds):
        return next(iter(self.some(ids, id, 1, 1)), None) if self.chance(odds) else None

    def chance(self, odds):
        return self.random.random() < odds

    def date(self, span=45):
        return plus("2030-01-01", self.random.randrange(span))

    def make(self, id):
        pick, struck = self.random.choice, self.chance(0.08)
        if id in self.cases:
            zone = pick(["UTC", "America/Chicago", "Pacific/Guam"])
            return case(id, zone, counsel=pick([["ada"], ["ada", "bob"], ["bob"]]))
        deadlines = [other for other in self.order if ":d" in other]
        if id in self.entries:
            filed = f"{self.date()}T{pick(['02', '15', '22'])}:30:00Z"
            return entry(id, filed, struck=struck, meets=self.one(deadlines, id, 0.4))
        if id in self.seals:
            own = [other for other in self.entries + self.order if other[:2] == id[:2]]
            order = seal(
                id, *self.some(own, id, 1, 3), readers=pick([[], ["judge"]]), counsel=self.chance(0.4)
            )
            order["covers"] += [id[:2]] if id[:2] != "cv" and self.chance(0.2) else []
            until = {"until": self.one(deadlines, id, 0.7)} if self.related else {}
            return order | until | {"struck": self.chance(0.2)}
        place = self.order.index(id)
        before = self.entries + [other for other in self.order[:place] if other in deadlines] * 2
        if id in deadlines:
            days = pick([1, 3, 5, 10, 14, 21, -4])
            manner = {"count": pick(["court", "calendar"]), "pick": pick(["latest", "earliest"])}
            return deadline(id, days, *self.some(before, id, 1, 3), struck=struck, **manner)
        held = self.some([other for other in self.order[place:] if other in deadlines], id, 1, 4)
        return stay(id, self.one(before, id, 0.95), self.one(before, id, 0.9), *held, struck=struck)

    def everything(self):
        self.random.shuffle(self.order)
        return [self.make(id) for id in [*self.cases, *self.entries, *self.order, *self.seals]]

    def batch(self):
        if self.chance(0.06):
            return self.everything()
        ids = self.random.sample([*self.cases, *self.entries, *self.order, *self.seals, *self.seals], 3)
        shut = [closure(self.date(60), struck=self.chance(0.2))] if self.chance(0.5) else []
        return [self.make(id) for id in dict.fromkeys(ids)] + shut

    def question(self, world):
        """Its bounds lie near the present days, where the answer is seldom the first or last day tried."""
        id = self.random.choice(list(world.of_kind("entry")))
        goals = []
        for target in self.random.sample(list(world.of_kind("deadline")), 2):
            near = plus(str(world.day(target) or "2030-02-01"), self.random.randint(-3, 3))
            goals.append(goal(target, **{self.random.choice(["by", "not_before"]): near}))
        return id, "2029-12-20", "2030-03-10", *goals[: self.random.randint(1, 2)]


def litigate(office, suit, steps, hours=30):
    """Yields the moments so far, after each batch."""
    moments = [office.enter(*suit.everything())]
    for _ in range(steps):
        moments.append(office.enter(*suit.batch()))
        office.bench.clock.advance(hours=suit.random.randrange(hours))
        yield moments
