# engram-canary-2226475b-49ae-4a31-bfe3-36c2779d5fb8
"""The rules by their definitions, on a few slots around noon UTC, and a daemon that is held to them."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from support import Archive, Camera, Queue, Staff, at, period, slot_of, wish

INSTRUMENTS = ("cam", "spec", "wide")
NOON = 18


def push(room, node, seen):
    if node == "sky":
        return True
    seen.add(node)
    for onward, spare in room[node].items():
        if spare and onward not in seen and push(room, onward, seen):
            room[node][onward] -= 1
            room[onward][node] += 1
            return True
    return False


@dataclass
class Ask:
    count: int
    slots: set
    instruments: list
    nightly: int
    state: str = "queued"
    good: int = 0
    open: int = 0
    until: int = 0
    lease: int = 0
    used: Counter = field(default_factory=Counter)

    @staticmethod
    def of(request, **rest):
        slots = {s for w in request["windows"] for s in range(slot_of(w["from"]), slot_of(w["to"]))}
        return Ask(request["count"], slots, request["instruments"], request.get("nightly") or 1000, **rest)

    @property
    def owed(self):
        return self.count - self.good - self.open if self.state in ("queued", "held") else 0


class Twin:
    """`features` names what a random history may use besides stages 1 and 2."""

    def __init__(self, bench, dice, features="", kills=False):
        self.dice, self.features = dice, set(features.split())
        self.queue = Queue(bench, " ".join(INSTRUMENTS), tripwire=bench.tripwire() if kills else None)
        self.cameras = {name: Camera(bench, name) for name in INSTRUMENTS}
        self.archive = Archive(bench, *self.cameras.values())
        self.staff = Staff(bench) if "sheet" in self.features else None
        self.asks, self.closures, self.mounts = {}, {}, defaultdict(dict)
        self.signed, self.exposures = set(), []
        self.now = self.first = 8
        self.queue.go(self.now)
        self.serial = self.kills = 0
        self.shown = {}

    def carrier(self, name, slot):
        past = [since for since in self.mounts[name] if since <= slot]
        return (self.mounts[name][max(past)] if past else None) or (name,)

    def usable(self, name, slot):
        if slot < self.first or any(on == name and a <= slot < b for on, a, b in self.closures.values()):
            return False
        return not any(s == slot and self.carrier(on, s) == self.carrier(name, s) for on, s in self.signed)

    def assured(self, asks, ready=None, only_now=False):
        room, result = defaultdict(Counter), {}
        for id, ask in asks.items():
            for slot in ask.slots if ask.owed else ():
                night = slot >= NOON
                room[id][id, night] = max(0, ask.nightly - ask.used[night])
                room[id, night][id, night, slot] = 1
                for name in ask.instruments:
                    starts = ready is None or (name in ready and ask.state == "queued")
                    if self.usable(name, slot) and (starts if slot == self.now else not only_now):
                        seat = slot, self.carrier(name, slot)
                        room[id, night, slot][seat] = 1
                        room[seat].setdefault("sky", 1)
            result[id] = 0
            while result[id] < ask.owed and push(room, id, set()):
                result[id] += 1
        return result

    def shorts(self, asks):
        return {id: asks[id].owed - n for id, n in self.assured(asks).items() if n < asks[id].owed}

    def conclude(self):
        for ask in self.asks.values():
            end = max(ask.slots) + 1
            if ask.state == "held" and min(end, ask.until) <= self.now:
                ask.state = "lapsed" if ask.until <= end else "expired"
            elif ask.state == "queued" and ask.good == ask.count:
                ask.state = "done"
            elif ask.state == "queued" and not ask.open and end <= self.now:
                ask.state = "expired"

    def check(self):
        self.conclude()
        shorts = self.shorts(self.asks)
        assert self.queue.shorts() == shorts
        for id, ask in self.asks.items():
            expected = ask.state, ask.count, shorts.get(id, 0), ask.good, ask.open
            if self.shown.get(id) != expected or self.dice.random() < 0.1:
                keys = "state count short good open" if "ticks" in self.features else "state count short"
                assert self.queue.show(id, keys) == expected[: len(keys.split())], id
                self.shown[id] = expected
        plan = self.queue.plan()
        assert Counter(id for _, _, id in plan) == +Counter(self.assured(self.asks))
        self.check_placing(plan)

    def check_placing(self, rows):
        assert len({(slot, self.carrier(name, slot)) for slot, name, _ in rows}) == len(rows), rows
        assert len({(slot, id) for slot, _, id in rows}) == len(rows), rows
        for slot, name, id in rows:
            assert (
                slot in self.asks[id].slots and name in self.asks[id].instruments and self.usable(name, slot)
            )
        for (id, night), number in Counter((id, slot >= NOON) for slot, _, id in rows).items():
            assert number + self.asks[id].used[night] <= self.asks[id].nightly, id

    def visible(self, op, fields):
        if op == "tick":
            return None
        ids = [*self.asks, *(request["id"] for request in fields.get("requests", ()))]
        replies = [self.queue.send("status", id=id) for id in ids]
        return [[reply.get(key) for key in ("refused", "state", "count", "short")] for reply in replies]

    def command(self, expected, op, **fields):
        """With a tripwire, the command is killed at each of its writes in turn, and sent again."""
        wire, glimpses = self.queue.tripwire, []
        before = wire and self.visible(op, fields)
        while True:
            if wire:
                wire.kill_at(len(glimpses) + 1)
            try:
                verdict = self.queue.verdict(op, **fields)
            except OSError:
                assert wire and wire.tripped, "the daemon died by itself"
            if wire:
                wire.disarm()
            if not (wire and wire.tripped):
                break
            self.kills += 1
            self.queue.restart()
            glimpses.append(self.visible(op, fields))
        assert verdict == expected, (op, fields)
        after = glimpses and self.visible(op, fields)
        assert all(glimpse in (before, after) for glimpse in glimpses), (op, fields)

    def invent(self, id=None):
        dice = self.dice
        self.serial += 1
        starts = [self.now + dice.randint(-1, 8) for _ in range(dice.randint(1, 3))]
        windows = [(start, start + dice.randint(2, 5)) for start in starts]
        more = {"nightly": dice.choice([None, 1, 2, 2, 3])} if "nightly" in self.features else {}
        on = " ".join(dice.sample(INSTRUMENTS, dice.choice([1, 1, 2])))
        return wish(id or f"r{self.serial}", dice.randint(1, 4), *windows, on=on, **more)

    def pick(self, *states):
        ids = [id for id, ask in self.asks.items() if ask.state in states]
        return self.dice.choice(ids) if ids else None

    def submit(self):
        requests = [self.invent() for _ in range(self.dice.choice([1, 1, 2]))]
        new = {request["id"]: Ask.of(request) for request in requests}
        fits = not new.keys() & self.shorts(self.asks | new)
        self.command("ok" if fits else "full", "submit", requests=requests)
        self.asks |= new if fits else {}

    def cancel(self):
        if id := self.pick("queued", "held"):
            self.command("ok", "cancel", id=id)
            self.asks[id].state = "cancelled"

    def amend(self):
        if id := self.pick("queued"):
            request, old = self.invent(id), self.asks[id]
            request["count"] += old.good + old.open
            changed = self.asks | {id: Ask.of(request, good=old.good, open=old.open, used=old.used)}
            before, after = self.shorts(self.asks), self.shorts(changed)
            fits = id not in after and all(short <= before.get(other, 0) for other, short in after.items())
            self.command("ok" if fits else "full", "amend", request=request)
            self.asks = changed if fits else self.asks

    def probe(self):
        request = self.invent()
        request["count"] += 2
        asks = self.asks | {"?": Ask.of(request)}
        most = self.assured(asks)["?"]
        owing = [id for id, ask in self.asks.items() if ask.owed]
        rivals = [id for id in owing if self.assured({k: v for k, v in asks.items() if k != id})["?"] > most]
        assert self.queue.probe(request) == (most, sorted(rivals)), request

    def close(self):
        self.serial += 1
        name, start = self.dice.choice(INSTRUMENTS), self.now + self.dice.randint(0, 8)
        end = start + self.dice.randint(1, 5)
        self.command("ok", "close", id=f"c{self.serial}", instrument=name, **period(start, end))
        self.closures[f"c{self.serial}"] = name, start, end

    def reopen(self):
        if self.closures:
            id = self.dice.choice(list(self.closures))
            self.command("ok", "reopen", id=id)
            del self.closures[id]

    def wait(self):
        self.now += 1
        self.first = max(self.first, self.now)
        self.queue.go(self.now)

    def restart(self):
        self.queue.restart()

    def mount(self):
        name, since = self.dice.choice(INSTRUMENTS), self.now + self.dice.randint(-1, 6)
        telescope = self.dice.choice(["big", "big", "big", "cam", None])
        self.command("ok", "mount", instrument=name, telescope=telescope, **{"from": at(since)})
        self.mounts[name][since] = telescope

    def sign(self):
        name, slot = self.dice.choice(INSTRUMENTS), self.now + self.dice.randint(1, 8)
        start, end = (at(s)[11:16].replace(":", "") for s in (slot, slot + 2))
        if self.staff.manages(f"book {name} {300106 + (slot >= NOON)} {start} {end} ines"):
            self.signed |= {(name, slot), (name, slot + 1)}
        if self.dice.random() < 0.3:
            self.staff("tidy")

    def hold(self):
        request, slots = self.invent(), self.dice.randint(1, 5)
        new = Ask.of(request, state="held", until=self.now + slots)
        reply = self.queue.send("hold", request=request, seconds=600 * slots)
        if request["id"] in self.shorts(self.asks | {request["id"]: new}):
            assert reply.get("refused") == "full"
        else:
            new.lease = reply["lease"]
            self.asks[request["id"]] = new

    def confirm(self):
        if id := self.pick("held", "lapsed"):
            ask = self.asks[id]
            self.command("ok" if ask.state == "held" else "stale", "confirm", id=id, lease=ask.lease)
            ask.state = "queued" if ask.state == "held" else ask.state

    def weather(self):
        dice = self.dice
        for camera in self.cameras.values():
            camera.fate = dice.choice(["good", "good", "spoilt"])
            camera.link = dice.choice(["fine"] * 4 + ["mute", "late", "declines"])
            camera.down = dice.random() < 0.15
            if "reboots" in self.features and dice.random() < 0.15:
                camera.reboot()
        if "reboots" in self.features:
            self.archive.complete = max(self.archive.complete, self.now - dice.randint(0, 3))

    def settle(self):
        for exposure in list(self.exposures):
            slot, name, id, boot = exposure
            camera = self.cameras[name]
            if (not camera.down and camera.boot == boot) or slot < self.archive.complete:
                good = (slot, id, "good") in camera.frames
                self.exposures.remove(exposure)
                self.asks[id].open -= 1
                self.asks[id].good += good
                self.asks[id].used[slot >= NOON] -= not good
        self.conclude()

    def tick(self):
        self.wait()
        self.conclude()
        self.weather()
        self.settle()
        ready = {name for name, camera in self.cameras.items() if not camera.down}
        best = self.assured(self.asks, ready)
        most = sum(self.assured(self.asks, ready, only_now=True).values())
        self.command("ok", "tick")
        started = {
            (self.now, name, order["request"])
            for name, camera in self.cameras.items()
            for order in camera.orders
            if order["slot"] == at(self.now)
        }
        self.check_placing(list(started))
        assert len(started) == most, started
        for slot, name, id in started:
            assert self.asks[id].state == "queued"
            self.asks[id].open += 1
            self.asks[id].used[slot >= NOON] += 1
            self.exposures.append((slot, name, id, self.cameras[name].boot))
            best[id] -= 1
            for other in INSTRUMENTS if self.staff else ():
                if self.carrier(other, slot) == self.carrier(name, slot):
                    assert self.staff(f"who {other} {at(slot)}") == "queue"
        self.first = self.now + 1
        assert self.assured(self.asks) == best, started

    def play(self, steps):
        moves = ["submit"] * 8 + ["cancel", "amend", "amend", "probe", "probe", "close", "close", "reopen"]
        moves += ["tick"] * 4 if "ticks" in self.features else ["wait"]
        for feature, extra in (("holds", "hold hold confirm"), ("mounts", "mount mount"), ("sheet", "sign")):
            moves += extra.split() if feature in self.features else []
        self.run(self.dice.choice(moves) for _ in range(steps))

    def run(self, moves):
        for move in moves:
            getattr(self, move)()
            self.check()
