# engram-canary-400fca66-9ae1-477c-9a20-173fe6bd918d
"""A site as its rules define it, with no shortcuts. Every step is held to those rules."""

import runpy
from datetime import UTC, datetime
from pathlib import Path

from support import Gateway, fuse, gives, post, seconds

OLDBOX = runpy.run_path(str(Path(__file__).parents[1] / "stages" / "8-oldbox" / "oldbox.py"))
PHASES = (0, 1, 2)


def three(limit):
    return list(limit) if isinstance(limit, list) else [limit] * 3


def unit(id, circuit="grid", fallback=0, hold=300, **details):
    return post(id, circuit, fallback=fallback, hold=hold, **details)


def sealed(setting):
    return f"{setting}*{OLDBOX['check_digits'](setting)}"


def next_up(amps):
    return amps + 1 if amps else 6


def amps_up(tenths):
    return -(-tenths // 10)


def random_site(dice, circuits=3, chargers=6, fallbacks=True):
    limits = {"grid": [dice.randint(24, 50) for _ in PHASES]}
    parts, above = [fuse("grid", limits["grid"])], {"grid": ["grid"]}
    for n in range(circuits):
        parent = dice.choice(list(above))
        limits[f"c{n}"] = [dice.randint(8, 40) for _ in PHASES]
        above[f"c{n}"] = [f"c{n}", *above[parent]]
        parts.append(fuse(f"c{n}", list(limits[f"c{n}"]), parent))
    spare = {id: list(limit) for id, limit in limits.items()}
    for n in range(chargers):
        circuit, phases = dice.choice(list(above)), dice.sample([1, 2, 3], dice.choice([1, 1, 2, 3, 3]))
        fallback = dice.choice([0, 6, 8]) if fallbacks else 0
        if any(spare[id][phase - 1] < fallback for id in above[circuit] for phase in phases):
            fallback = 0
        for id in above[circuit]:
            for phase in phases:
                spare[id][phase - 1] -= fallback
        parts.append(unit(f"p{n}", circuit, fallback, dice.choice([120, 150, 300, 600]), phases=phases))
    return parts


class Post:
    def __init__(self, part, above):
        self.id, self.amps, self.above = part["id"], part["amps"], above
        self.phases = [phase - 1 for phase in part.get("phases", [1, 2, 3])]
        self.fuses = [(circuit, phase) for circuit in above for phase in self.phases]
        self.fallback, self.hold = part.get("fallback", 0), part.get("hold", 300)
        self.commands = {0: {"steps": []}}
        self.live = [0]
        self.sent_at = 0

    def latest(self, instant):
        return gives(self.commands[self.live[-1]], instant, self.fallback)

    def ceiling(self, instant):
        return max(gives(self.commands[seq], instant, self.fallback) for seq in self.live)

    counted = ceiling

    def end(self):
        return max((until for until, _ in self.commands[self.live[-1]]["steps"]), default=0)

    def turns(self):
        return {until for seq in self.live for until, _ in self.commands[seq]["steps"]}


class Bay(Post):
    """The real old program, stopped wherever it can stall."""

    def __init__(self, part, above, folder):
        super().__init__(part, above)
        self.folder, self.running, self.pending = folder, None, 0
        self.logged = self.tenths()
        self.allowed_count, self.ticked = amps_up(self.logged), False
        (folder / "LEVEL").write_text(str(self.logged))
        (folder / "RUN.LOG").write_bytes(f"FD {self.logged:03d}\r\n".encode())
        self.look()

    def tenths(self):
        return OLDBOX["settings"](self.folder)[0]

    def look(self):
        self.budget = self.tenths()
        self.worst = amps_up(max(self.budget, self.pending, int((self.folder / "LEVEL").read_text())))

    def move(self):
        self.running = self.running or OLDBOX["tick"](self.folder)
        place = next(self.running, "idle")
        self.pending = self.tenths() if place == "read" else 0
        if place == "idle":
            self.running, self.ticked, self.logged = None, True, OLDBOX["remembered"](self.folder)[1]
        self.look()
        return place

    def run_to(self, place):
        while self.move() != place:
            pass

    def tick(self, times=1):
        for _ in range(times):
            self.run_to("idle")

    def ceiling(self, instant):
        return self.worst

    def counted(self, instant):
        return self.allowed_count


class Yard:
    def __init__(self, bench, *parts, tripwire=None, folder=None):
        self.bench, self.now = bench, seconds(bench)
        self.gateway = Gateway(bench, folder, tripwire)
        self.limits, self.above, self.posts, self.bays, self.cars = {}, {}, {}, {}, {}
        self.unanswered = []
        # After a lost reply the controller knows of commands that we do not, so only safety is judged.
        self.blind = False
        self.install(*parts)

    def owner(self, id):
        return self.gateway

    def note(self, *parts):
        for part in parts:
            id = part["id"]
            if "limit" in part:
                self.limits[id] = three(part["limit"])
                self.above[id] = [id, *self.above.get(part["parent"], [])]
            elif "box" in part:
                self.posts[id] = self.bays[id] = Bay(
                    part, self.above[part["circuit"]], self.bench.data / part["box"]
                )
            else:
                self.posts[id] = Post(part, self.above[part["circuit"]])

    def install(self, *parts):
        self.note(*parts)
        self.gateway.install(*parts)

    def plug(self, **wishes):
        for id, amps in wishes.items():
            self.cars[id] = min(amps, self.posts[id].amps)
        for gateway in dict.fromkeys(map(self.owner, wishes)):
            gateway.plug(**{id: amps for id, amps in wishes.items() if self.owner(id) is gateway})

    def unplug(self, *ids):
        for gateway in dict.fromkeys(map(self.owner, ids)):
            gateway.unplug(*(id for id in ids if self.owner(id) is gateway))
        self.cars = {id: wish for id, wish in self.cars.items() if id not in ids}

    def rate(self, id, limit):
        self.gateway.do("rate", id=id, limit=limit)
        self.limits[id] = three(limit)

    def wait(self, span):
        self.now += span
        self.bench.clock.set(datetime.fromtimestamp(self.now, UTC))

    def fallbacks(self, circuit):
        return [sum(p.fallback for p in self.posts.values() if (circuit, n) in p.fuses) for n in PHASES]

    def fair(self, cars=None, limits=None):
        cars = self.cars if cars is None else cars
        left = {id: list(limit) for id, limit in (limits or self.limits).items()}
        shares = dict.fromkeys(cars, 0)

        def take(id, amps):
            fuses = self.posts[id].fuses
            if shares[id] + amps > cars[id] or any(left[circuit][n] < amps for circuit, n in fuses):
                return False
            for circuit, n in fuses:
                left[circuit][n] -= amps
            shares[id] += amps
            return True

        rising = [id for id in cars if take(id, 6)]
        while rising:
            least = min(rising, key=shares.get)
            if not take(least, 1):
                rising.remove(least)
        return shares

    def check_shares(self):
        assert self.gateway.shares() == self.fair()

    def instants(self):
        turns = {turn for p in self.posts.values() for turn in p.turns() if turn > self.now}
        return sorted({self.now, *turns})

    def sums(self, instant, how="ceiling"):
        sums = {(circuit, phase): 0 for circuit in self.limits for phase in PHASES}
        for p in self.posts.values():
            if amps := getattr(p, how)(instant):
                for place in p.fuses:
                    sums[place] += amps
        return sums

    def safe_from(self, circuit):
        since = None
        for instant in reversed(self.instants()):
            sums = self.sums(instant)
            if any(sums[circuit, n] > self.limits[circuit][n] for n in PHASES):
                break
            since = instant
        return since

    def check_circuit(self, circuit="grid"):
        ceiling = [self.sums(self.now)[circuit, n] for n in PHASES]
        told = self.gateway.read("circuit", "ceiling", "safe_from", id=circuit)
        assert told == (ceiling, self.safe_from(circuit))

    def check_fuses(self):
        for bay in self.bays.values():
            bay.look()
        assert all(self.safe_from(circuit) == self.now for circuit in self.limits), "a fuse could blow"

    def complaints(self, shares, new=()):
        """By charger, how it breaks R3.11, R3.12 or R8.9."""
        found, blocked = {}, set()
        for instant in self.instants():
            sums, soon = self.sums(instant, "counted"), instant < self.now + 60
            for id, p in self.posts.items():
                share = shares.get(id, 0)
                amps = self.bays[id].budget // 10 if id in self.bays else p.latest(instant)
                if amps > share and (soon or instant < p.end()):
                    found[id] = f"gives {amps} at +{instant - self.now}, above its share of {share}"
                elif amps < share and (soon or id in self.bays or (id in new and instant < p.end())):
                    rise = max(next_up(amps) - p.counted(instant), 0)
                    if any(sums[circuit, n] + rise > self.limits[circuit][n] for circuit, n in p.fuses):
                        blocked.add(id)
                    elif id not in self.bays:
                        found[id] = f"gives {amps} at +{instant - self.now}, with room for more"
        for id, bay in self.bays.items():
            if bay.budget // 10 < shares.get(id, 0) and id not in blocked:
                found[id] = f"has a budget of {bay.budget} tenths, with room for more"
        return found

    def receive(self, commands):
        """Take in a step's commands, and hold them to R3.3, R3.4 and R4.3."""
        assert len({command["charger"] for command in commands}) == len(commands)
        turns = {until for command in commands for until, _ in command["steps"] if until > self.now}
        if any(bay.tenths() != bay.budget for bay in self.bays.values()):
            turns.add(self.now)
        instants = sorted({*self.instants(), *turns}) if turns else []
        old = {id: [p.ceiling(instant) for instant in instants] for id, p in self.posts.items()}
        for bay in self.bays.values():
            bay.look()
        for command in commands:
            p, seq, steps = self.posts[command["charger"]], command["seq"], command["steps"]
            assert p.id not in self.bays
            if seq in p.commands:
                assert steps == p.commands[seq]["steps"], f"{command} reuses a seq"
            else:
                untils = [until for until, _ in steps]
                assert seq > p.live[-1] and untils == sorted(set(untils)), command
                assert all(amps == 0 or amps >= 6 for _, amps in steps), command
                assert self.blind or (untils[0] > self.now and untils[-1] == self.now + p.hold), command
                p.commands[seq] = command
                p.live.append(seq)
            p.sent_at = self.now
            self.unanswered.append(command)
        for place, instant in enumerate(instants):
            raised = [p for id, p in self.posts.items() if p.ceiling(instant) > old[id][place]]
            sums = self.sums(instant) if raised else {}
            for circuit, n in (place for p in raised for place in p.fuses):
                assert sums[circuit, n] <= self.limits[circuit][n], (
                    f"{circuit} could carry {sums[circuit, n]} on phase {n + 1} at +{instant - self.now}"
                )

    def step(self):
        if self.blind:
            commands = self.gateway.step()
            self.receive(list(commands.values()))
            return commands
        shares = self.fair()
        for bay in self.bays.values():
            if bay.ticked:
                bay.allowed_count = amps_up(max(bay.budget, bay.logged))
        budgets = {id: bay.budget for id, bay in self.bays.items()}
        gave = {id: p.latest(self.now) for id, p in self.posts.items()}
        unheard = {id for id, p in self.posts.items() if p.live[1:] and self.now >= p.sent_at + 30}
        owed = {id for id in unheard if self.posts[id].end() > self.now}
        latest = {id: p.live[-1] for id, p in self.posts.items()}
        excused = {*unheard, *self.complaints(shares)}
        over = {
            circuit
            for instant in self.instants()
            for (circuit, n), amps in self.sums(instant).items()
            if amps > self.limits[circuit][n]
        }
        commands = self.gateway.step()
        self.receive(list(commands.values()))
        for id, bay in self.bays.items():
            assert bay.budget % 10 == 0 and not 0 < bay.budget < 60, f"a budget of {bay.budget} tenths"
            if bay.budget != budgets[id]:
                bay.allowed_count, bay.ticked = max(bay.allowed_count, bay.budget // 10), False
        assert not self.complaints(shares, [id for id in commands if commands[id]["seq"] > latest[id]])
        assert owed <= commands.keys(), f"{owed} should have been sent again"
        for id in commands:
            p = self.posts[id]
            assert self.bays or id in excused or over.intersection(p.above), f"{id} needed no command"
            assert p.latest(self.now) >= min(gave[id], shares.get(id, 0)), f"{id} was turned down needlessly"
        return commands

    def step_killed_at(self, point):
        """Whether there was such a point."""
        self.blind = True
        reply = self.gateway.cut_off_at(point, "step")
        self.receive(reply["commands"] if reply else [])
        return self.gateway.tripwire.tripped

    def ack(self, *commands):
        for gateway in dict.fromkeys(self.owner(command["charger"]) for command in commands):
            gateway.ack([command for command in commands if self.owner(command["charger"]) is gateway])
        for command in commands:
            p = self.posts[command["charger"]]
            p.live = [seq for seq in p.live if seq >= command["seq"]]
        self.unanswered = [command for command in self.unanswered if command not in commands]

    def giving(self, ahead=0):
        return {id: p.latest(self.now + ahead) for id, p in self.posts.items() if id not in self.bays}

    def check_served(self, shares):
        for instant in (instant for instant in self.instants() if instant < self.now + 60):
            giving = self.giving(instant - self.now)
            assert giving == {id: shares.get(id, 0) for id in giving}, f"at +{instant - self.now}"

    def settle(self):
        """R4.5 and R8.11."""
        if self.blind:
            self.wait(30)
            self.step()
        self.ack(*self.unanswered)
        for _ in range(8 if self.bays else 4):
            sent = self.step()
            self.ack(*self.unanswered)
            for bay in self.bays.values():
                bay.tick(5)
            if not sent and not self.bays:
                break
        self.check_fuses()
        self.check_served(self.fair())

    def stir(self, dice):
        """One thing that a day might bring, short of a step."""
        id, roll = dice.choice(list(self.posts)), dice.random()
        if roll < 0.3:
            self.plug(**{id: dice.choice([6, 10, 16, 32])})
        elif roll < 0.42:
            self.unplug(id)
        elif roll < 0.75:
            self.ack(*dice.sample(self.unanswered, dice.randint(0, len(self.unanswered))))
        else:
            self.wait(dice.choice([1, 10, 29, 30, 45, 59, 60, 90, 200]))
        for bay in self.bays.values():
            for _ in range(dice.choice([0, 1, 2, 5])):
                bay.move()

    def derate(self, dice, circuits=None):
        circuit = dice.choice(circuits or list(self.limits))
        self.rate(circuit, [max(least, dice.randint(6, 45)) for least in self.fallbacks(circuit)])
