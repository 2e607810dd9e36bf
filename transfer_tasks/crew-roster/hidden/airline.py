# engram-canary-b7b6d2c5-1928-4202-9105-f96935353c44
"""An airline kept twice: in the program, and here, where the rulebook says what the program must answer."""

import random
from itertools import pairwise

from rulebook import ZONES, Flight, Outlook
from support import Control, H, M, accepted, at, breach, declined, filed_leg, on, stamp

from testkit import background, eventually

# With its briefings this makes a duty of twelve hours: legal by day, too long by night.
LONG = 10 * H + 30 * M


def listed(breaches):
    return [breach(*item) for item in sorted(breaches)]


class Airline:
    def __init__(self, curfews=None, **bases):
        self.curfews = curfews or {}
        self.bases = {**dict.fromkeys(("ines", "rui", "marta", "joao"), "lis"), **bases}
        self.legs, self.trips, self.delays, self.seats = {}, {}, {}, set()
        self.former, self.offers, self._opening = {}, {}, set()

    def add(self, name, departs, block=H, route="lis-lis", crew="", aircraft=None, trip=None):
        """A leg, by default a trip of its own on an aircraft of its own. Its crew get the whole trip."""
        trip = trip or name
        self.legs[name] = Flight(departs, name, block, *route.split("-"), aircraft or name, trip)
        self.trips.setdefault(trip, []).append(name)
        for member in crew.split():
            self.bases.setdefault(member, "lis")
            self._opening.add((member, trip))

    def filing(self, trip):
        legs = [self.legs[name] for name in self.trips[trip]]
        return {
            "id": trip,
            "legs": [filed_leg(x.id, x.filed, x.block, f"{x.origin}-{x.to}", x.aircraft) for x in legs],
        }

    def open(self, bench, **options):
        control = self.control = Control(bench, **options)
        airports = [
            {"id": code, "zone": zone, "curfew": self.curfews.get(code)} for code, zone in ZONES.items()
        ]
        crew = [{"id": name, "base": base} for name, base in self.bases.items()]
        accepted(
            control.send("/timetable", airports=airports, crew=crew, trips=[*map(self.filing, self.trips)])
        )
        if self._opening:
            accepted(control.change(*(on(*pair) for pair in sorted(self._opening)), force=True))
        self.seats = {(member, leg) for member, trip in self._opening for leg in self.trips[trip]}
        if self.delays:
            items = [{"leg": leg, "delay": delay} for leg, delay in self.delays.items()]
            accepted(control.send("/disruptions", legs=items))
        return control

    def outlook(self, seats=None, delays=None):
        return Outlook(
            self, self.seats if seats is None else seats, self.delays if delays is None else delays
        )

    def share(self, crew, trip):
        return {leg for leg in self.trips[trip] if (crew, leg) in self.seats}

    def members(self, trip):
        return sorted(crew for crew in self.bases if self.share(crew, trip))

    def assignments(self):
        return {(crew, self.legs[leg].trip) for crew, leg in self.seats}

    def agree(self):
        outlook = self.outlook()
        assert self.control.breaches() == listed(outlook.breaches())
        for crew in self.bases:
            fields = ("legs", "report", "release", "body", "limit", "breaks")
            told = [[duty[f] for f in fields] for duty in self.control.read(f"/crew/{crew}/duties")["duties"]]
            assert told == [[a, stamp(b), stamp(c), *more] for a, b, c, *more in outlook.duties(crew)], crew

    def late(self):
        """Checked against the rulebook."""
        leaves = self.outlook().leaves
        late = {x.id: leaves[x.id] - x.filed for x in self.legs.values() if leaves[x.id] != x.filed}
        assert self.control.read("/late")["late"] == late
        return late

    def shares_after(self, moves):
        shares = {}
        for move in moves:
            if "leg" in move:
                pair = move["crew"], self.legs[move["leg"]].trip
                held = shares.get(pair, self.share(*pair))
                shares[pair] = held | {move["leg"]} if move["on"] else held - {move["leg"]}
        for trip in {move["trip"] for move in moves if "trip" in move}:
            asked = [(move["crew"], move["on"]) for move in moves if move.get("trip") == trip]
            joiners = [crew for crew, wanted in asked if wanted and not self.share(crew, trip)]
            leavers = [crew for crew, wanted in asked if not wanted and self.share(crew, trip)]
            shares.update({(crew, trip): set() for crew in leavers})
            for crew in joiners:
                usual = self.former.get((crew, trip)) or set(self.trips[trip])
                shares[crew, trip] = (
                    self.share(leavers[0], trip) if len(joiners) == len(leavers) == 1 else usual
                )
        return {pair: share for pair, share in shares.items() if share != self.share(*pair)}

    def seats_with(self, shares):
        kept = {(crew, leg) for crew, leg in self.seats if (crew, self.legs[leg].trip) not in shares}
        return kept | {(crew, leg) for (crew, _), share in shares.items() for leg in share}

    def adopt(self, shares, by_leg=()):
        for pair, share in shares.items():
            if not share:
                self.former[pair] = None if pair[1] in by_leg else self.share(*pair)
        self.offers = {name: offer for name, offer in self.offers.items() if offer[:2] not in shares}
        self.seats = self.seats_with(shares)

    def _compare(self, answer, before, after):
        assert answer["breaches"] == listed(after.breaches() - before.breaches())
        moved = {leg: stamp(moment) for leg, moment in after.leaves.items() if moment != before.leaves[leg]}
        # Before there were delays nothing moved, and answers did not say so.
        assert answer.get("moved", {}) == moved
        return answer

    def change(self, *moves, force=True):
        shares = self.shares_after(moves)
        before, after = self.outlook(), self.outlook(self.seats_with(shares))
        reply, new = self.control.change(*moves, force=force), after.breaches() - before.breaches()
        if new and not force:
            assert declined(reply, "illegal")["breaches"] == listed(new)
            return reply.json()
        self.adopt(shares, {self.legs[move["leg"]].trip for move in moves if "leg" in move})
        return self._compare(accepted(reply), before, after)

    def disrupt(self, *items):
        before = self.outlook()
        for item in items:
            leg = self.legs[item["leg"]]
            self.delays[leg.id] = item.get("delay", self.delays.get(leg.id, 0))
            self.legs[leg.id] = leg._replace(aircraft=item.get("aircraft", leg.aircraft))
        return self._compare(accepted(self.control.send("/disruptions", legs=items)), before, self.outlook())

    def delay(self, leg, seconds):
        return self.disrupt({"leg": leg, "delay": seconds})

    def slack(self, leg, upto, probes=(), **options):
        """The answer, checked on both sides of each of its edges, at `probes`, and all along the range."""
        runs = self.control.read(f"/legs/{leg}/slack", upto=upto, **options)["delays"]
        assert all(0 <= first <= last <= upto for first, last in runs), runs
        assert all(one[1] + 1 < other[0] for one, other in pairwise(runs)), runs
        present = self.outlook()
        known, guarded = present.breaches(), options.get("protect")
        edges = {edge for first, last in runs for edge in (first - 1, first, last, last + 1)}
        for delay in sorted({*edges, *probes, *range(0, upto, upto // 40 + 1), upto} - {-1, upto + 1}):
            then = self.outlook(delays={**self.delays, leg: delay})
            harm = [item for item in then.breaches() - known if options.get("crew", item[0]) == item[0]]
            if guarded and then.leaves[guarded] > present.leaves[guarded]:
                harm.append(guarded)
            assert any(first <= delay <= last for first, last in runs) == (not harm), (leg, delay, harm, runs)
        return runs

    def _causes(self, answer, unit):
        causes = [(item["crew"], item[unit]) for item in answer["assignments"]]
        assert set(causes) <= (self.seats if unit == "leg" else self.assignments())
        return causes

    def _seats_of(self, causes, unit):
        return {
            (crew, leg)
            for crew, name in causes
            if crew
            for leg in ([name] if unit == "leg" else self.share(crew, name))
        }

    def why_breach(self, crew, leg, rule, **options):
        unit = options.get("by", "trip")
        causes = self._causes(self.control.read(f"/crew/{crew}/why", leg=leg, rule=rule, **options), unit)
        return needed(causes, lambda some: self.outlook(self._seats_of(some, unit)).shows(crew, leg, rule))

    def why_late(self, leg, **options):
        """Delays come back as (None, leg)."""
        unit, answer = options.get("by", "trip"), self.control.read(f"/legs/{leg}/why", **options)
        present = self.outlook().leaves[leg]

        def as_late(some):
            delays = {name: self.delays.get(name, 0) for crew, name in some if crew is None}
            return self.outlook(self._seats_of(some, unit), delays).leaves[leg] >= present

        return needed(self._causes(answer, unit) + [(None, name) for name in answer["delays"]], as_late)

    def offer(self, name, crew, gives, *wants):
        assert accepted(self.control.offer(name, crew, gives, *wants))["status"] == "open"
        self.offers[name] = (crew, gives, wants)

    def _ring_shares(self, ring):
        shares = {}
        for taker, giver in pairwise(self.offers[name] for name in [*ring, ring[0]]):
            if giver[1] not in taker[2] or self.share(taker[0], giver[1]):
                return None
            shares[taker[:2]], shares[taker[0], giver[1]] = set(), self.share(*giver[:2])
        return shares

    def match(self, name):
        """The ring, or None, checked by trying every chain of wishes."""
        reply, before, chains = self.control.match(name), self.outlook(), [[name]]
        known = before.breaches()
        for _ in range(7):
            chains = [
                [*chain, other]
                for chain in chains
                for other in sorted(self.offers)
                if other not in chain and self.offers[other][1] in self.offers[chain[-1]][2]
            ]
            for ring in chains:
                shares = self._ring_shares(ring)
                if shares and (after := self.outlook(self.seats_with(shares))).breaches() <= known:
                    assert accepted(reply)["ring"] == ring
                    self._compare({**reply.json(), "breaches": []}, before, after)
                    self.adopt(shares)
                    assert all(self.control.crew(trip) == self.members(trip) for _, trip in shares)
                    return ring
        declined(reply, "no_ring")
        return None


def needed(causes, enough):
    assert len(set(causes)) == len(causes) and enough(causes), f"{causes} do not explain it"
    for cause in causes:
        assert not enough([other for other in causes if other != cause]), f"{cause} is idle in {causes}"
    return set(causes)


def busy_week(seed, first_day=55, legs_each=9, curfews=True):
    """Three aircraft and five members with mixed-up lines. By default Europe changes its clocks in it."""
    dice = random.Random(seed)
    shut = {"lis": ["00:00", "06:00"], "jfk": ["23:30", "02:30"]} if curfews else {}
    air = Airline(shut, rui="mad", marta="jfk", ana="nrt")
    for tail in "xyz":
        moment, place, trip = at(first_day, dice.randrange(24)), "lis", None
        for number in range(legs_each):
            name, to = f"{tail}{number}", dice.choice(["lis", "mad", "jfk", "jfk", "opo"])
            block = dice.randrange(H, dice.choice([3, 6, 11]) * H)
            crew = ""
            if trip is None or dice.random() < 0.6:
                trip, crew = f"t{name}", " ".join(dice.sample(sorted(air.bases), dice.choice([0, 1, 1, 2])))
            air.add(name, moment, block, f"{place}-{to}", crew, tail, trip)
            moment, place = moment + block + dice.randrange(25 * M, dice.choice([2, 14, 30]) * H), to
    return air, dice


def spend(servers, work, allowed=None):
    """The CPU that `work` costs the servers. They are stopped as soon as they pass `allowed`."""
    start = sum(server.cpu_seconds for server in servers)
    running = background(work)

    def used():
        return sum(server.cpu_seconds for server in servers) - start

    eventually(lambda: running.done or (allowed is not None and used() > allowed), "the measured requests")
    spent = used()
    if allowed is not None and spent > allowed:
        for server in servers:
            server.kill()
        raise AssertionError(f"took {spent:.2f} s of CPU or more, where {allowed:.2f} s were allowed")
    running.result()
    return spent


def scales(bench, build, work, sizes, factor=3, copies=1):
    allowed = None
    for size in sizes:
        air, env = build(size), {"DATA_DIR": str(bench.files / f"size-{size}")}
        controls = [air.open(bench, env=env), *(Control(bench, env=env) for _ in range(copies - 1))]
        for control in controls:
            control.crew(next(iter(air.trips)))
        spent = spend([c.server for c in controls], lambda c=controls, n=size: work(*c, n), allowed)
        allowed = factor * spent + 0.3
