# engram-canary-400fca66-9ae1-477c-9a20-173fe6bd918d
"""Several controllers on one supply, with the mail in our hands."""

from support import Gateway, fuse
from yard import PHASES, Yard, three, unit


def parks(supply, bays=2, names="nse", **details):
    """A car park for each letter, with chargers n0, n1 and so on; and m0, m1... on the root."""
    parts = [fuse("grid", supply), *(fuse(name, 200, "grid") for name in names)]
    for name in "m" + names:
        parts += [unit(f"{name}{n}", "grid" if name == "m" else name, **details) for n in range(bays)]
    return parts


class Estate(Yard):
    def __init__(self, bench, *parts, tripwire=None):
        super().__init__(bench, *parts, tripwire=tripwire)
        self.pool, self.own = {"main": self.gateway}, {"main": list(self.limits["grid"])}
        self.homes, self.parcels, self.postbag = {}, {}, []

    def home(self, id):
        return next((self.homes[c] for c in self.posts[id].above if c in self.homes), "main")

    def owner(self, id):
        return self.pool[self.home(id)]

    def split(self, name, limit, adopt=True, tripwire=None):
        """The controller is named after its circuit."""
        self.parcels[name] = self.gateway.do("split", name=name, circuit=name, limit=limit)["parcel"]
        self.homes[name], self.own[name] = name, three(limit)
        self.own["main"] = [self.own["main"][n] - self.own[name][n] for n in PHASES]
        if adopt:
            self.adopt(name, tripwire)

    def adopt(self, name, tripwire=None):
        self.pool[name] = Gateway(self.bench, f"at-{name}", tripwire)
        self.pool[name].do("adopt", parcel=self.parcels[name])

    def take(self, name, reply):
        assert all(self.home(command["charger"]) == name for command in reply["commands"])
        self.receive(reply["commands"])
        self.postbag += [(name, letter["to"], letter["body"]) for letter in reply["mail"]]

    def turn(self, name):
        reply = self.pool[name].do("step")
        self.take(name, reply)
        return reply

    def deliver(self, *letters):
        for _, to, body in letters:
            if to in self.pool:
                self.pool[to].do("mail", body=body)

    def round(self, *group, deaf=()):
        """Whether anything happened. Other mail stays in the postbag."""
        group = group or tuple(self.pool)
        budgets, held = [bay.budget for bay in self.bays.values()], len(self.postbag)
        commands = [command for name in group for command in self.turn(name)["commands"]]
        self.ack(*(command for command in commands if command["charger"] not in deaf))
        fresh = self.postbag[held:]
        self.postbag[held:] = [letter for letter in fresh if letter[1] not in group]
        among = [letter for letter in fresh if letter[1] in group]
        self.deliver(*among)
        for bay in self.bays.values():
            bay.tick(5)
        return bool(commands or among) or budgets != [bay.budget for bay in self.bays.values()]

    def limit(self, name):
        return self.pool[name].do("circuit", id="grid")["limit"]

    def need(self, name, phase):
        mine = [p for id, p in self.posts.items() if self.home(id) == name and phase in p.phases]
        return sum(max(p.fallback, self.cars.get(p.id, 0)) for p in mine)

    def agree(self, *group):
        """R10.11 to R10.14."""
        group = group or tuple(self.pool)
        assert any(not self.round(*group) for _ in range(30)), "they never settle"
        limits = {name: self.limit(name) for name in group}
        for n in PHASES:
            rows = [(limits[name][n], self.own[name][n], self.need(name, n)) for name in group]
            story = f"limit, own part and need on phase {n + 1}: {dict(zip(group, rows, strict=True))}"
            assert all(limit >= min(own, need) for limit, own, need in rows), story
            assert sum(limit - own for limit, own, _ in rows) <= 0, story
            if any(limit < need for limit, _, need in rows):
                assert sum(min(limit, need) - own for limit, own, need in rows) == 0, story
        for name in group:
            cars = {id: wish for id, wish in self.cars.items() if self.home(id) == name}
            shares = self.fair(cars, {**self.limits, "grid": limits[name]})
            assert self.pool[name].shares() == shares
            for instant in (instant for instant in self.instants() if instant < self.now + 60):
                for id, amps in self.giving(instant - self.now).items():
                    assert self.home(id) != name or amps == shares.get(id, 0), (id, instant - self.now)

    def agree_around(self, *deaf):
        """R10.16."""
        assert any(not self.round(deaf=deaf) for _ in range(30)), "they never settle"
        for name, other in (tuple(self.pool), tuple(self.pool)[::-1]):
            for n, limit in enumerate(self.limit(name)):
                theirs = [p for id, p in self.posts.items() if self.home(id) == other and n in p.phases]
                drawn = sum(p.ceiling(self.now) for p in theirs)
                entitled = max(drawn, min(self.need(other, n), self.own[other][n]))
                assert limit >= min(self.need(name, n), self.own[name][n] + self.own[other][n] - entitled)

    def storm(self, dice, turns):
        for _ in range(turns):
            self.stir(dice)
            self.turn(dice.choice(list(self.pool)))
            recent = self.postbag[-6:]
            self.deliver(*dice.sample(recent, dice.randint(0, len(recent))))
            if self.postbag and dice.random() < 0.3:
                self.deliver(dice.choice(self.postbag))
            if dice.random() < 0.25:
                self.round()
