"""A box on the workbench, and the things that it is wired to."""

import contextlib
import json
import threading

from testkit import BenchCase


def track(signal, sections, approach=None, **points):
    route = {"signal": signal, "sections": sections.split(), "points": points}
    return {**route, "from": approach} if approach else route


YARD = {
    "points": {"p1": "throat", "p2": "neck"},
    "routes": {
        "in-main": track("s1", "throat neck main", "approach", p1="N", p2="N"),
        "in-bay": track("s1", "throat bay", "approach", p1="R"),
        "avoid": track("s1", "avoider", "approach"),
        "shunt": track("s2", "throat spur", p1="R"),
        "cross": track("s3", "neck depot", "siding", p2="R"),
        "away": {"signal": "s4", "sections": ["far"]},
    },
}


def guarded(**routes):  # from stage 4
    """Routes on tracks of their own. "aN bR|cN" is a guard with two options, and point a lies in at-a."""
    plan = {"points": {}, "routes": {}}
    for name, texts in routes.items():
        guards = [[{lie[:-1]: lie[-1] for lie in part.split()} for part in text.split("|")] for text in texts]
        plan["routes"][name] = {**track(f"s-{name}", f"{name}-1 {name}-2", f"{name}-0"), "guards": guards}
        plan["points"] |= {point: f"at-{point}" for guard in guards for option in guard for point in option}
    return plan


def branch(**shapes):  # from stage 6
    """Lines by their numbers of roads: g="21" has g0a, g0b and g1a. Route X-to-Y leads from X to Y."""
    plan = {"points": {}, "routes": {}, "lines": {}}
    for line, shape in shapes.items():
        places = [[f"{line}{n}{road}" for road in "ab"[: int(size)]] for n, size in enumerate(shape)]
        plan["lines"][line] = places
        stops = [[f"{line}low"], *places, [f"{line}high"]]
        for n in range(len(stops) - 1):
            for one, other in ((x, y) for x in stops[n] for y in stops[n + 1]):
                for start, end in ((one, other), (other, one)):
                    plan["routes"][f"{start}-to-{end}"] = track(f"s-{start}-{end}", end, start)
    return plan


def by_lines(bench, name, answer):  # from stage 2
    """None from `answer` drops the call. Bytes are sent as they are."""

    def attend(connection):
        with connection.makefile("rb") as stream:
            line = stream.readline()
        if line.endswith(b"\n") and (reply := answer(json.loads(line))) is not None:
            connection.sendall(reply if isinstance(reply, bytes) else json.dumps(reply).encode() + b"\n")

    return bench.peer(name, attend)


class Field:  # from stage 2
    """Orders to the devices in `deaf` stay on the bus. The others are carried out at once."""

    def __init__(self, bench, plan):
        self.at = dict.fromkeys(plan["points"], "N")
        self.at |= {route["signal"]: "stop" for route in plan["routes"].values()}
        self.mark = dict.fromkeys(self.at, 0)
        self.occupied, self.deaf = set(), set()
        self.faulty = set()  # from stage 5
        self.bus = []
        self.gateway = by_lines(bench, "field", lambda call: self.answer(call))

    def answer(self, call):
        if call["op"] == "read":
            devices = {name: {"at": at, "mark": self.mark[name]} for name, at in self.at.items()}
            for name in self.faulty:  # from stage 5
                devices[name]["fault"] = True
            return {"occupied": sorted(self.occupied), "devices": devices}
        self.bus += call["orders"]
        for order in call["orders"]:
            if order["device"] not in self.deaf:
                self.deliver(order)
        return {}

    def deliver(self, order):
        device = order["device"]
        if device in self.faulty:  # from stage 5
            return
        if order["number"] >= self.mark[device]:
            self.at[device], self.mark[device] = order["to"], order["number"]


class Relay:  # from stage 9
    def __init__(self, bench):
        self.sent = {"west": [], "east": []}
        self.taken = {"west": 0, "east": 0}
        self.peer = by_lines(bench, "link", lambda call: self.answer(call))

    def answer(self, call):
        self.sent[call["box"]] += call["send"]
        other = "east" if call["box"] == "west" else "west"
        mail = self.sent[other][self.taken[other] :]
        self.taken[other] += len(mail)
        return {"mail": mail}


def draw(bench, plan):
    bench.env["PLAN_FILE"] = str(bench.write("plan.json", json.dumps(plan)))


class Box:
    def __init__(self, bench, *words, tripwire=None, **env):
        self.bench, self.words, self.env = bench, words, env
        self.process = bench.serve("box", *words, env=env, tripwire=tripwire)
        self.line = None

    def reboot(self, tripwire=None):
        self.process.kill()
        self.hang_up()
        self.process = self.bench.serve("box", *self.words, env=self.env, tripwire=tripwire)

    def ask(self, op, **fields):
        """The main thread keeps one connection. Any other makes its own."""
        if threading.current_thread() is not threading.main_thread():
            return self.process.ask_json({"op": op, **fields})
        self.line = self.line or self.process.connect()
        return self.line.ask_json({"op": op, **fields})

    def hang_up(self):
        if self.line:
            with contextlib.suppress(OSError):
                self.line.close()
        self.line = None

    __del__ = hang_up

    def word(self, op, **fields):
        """`ok`, or the refusal."""
        answer = self.ask(op, **fields)
        return "ok" if answer["ok"] is True else answer["error"]

    def do(self, op, **fields):
        answer = self.ask(op, **fields)
        assert answer["ok"] is True, f"{op} {fields} got {answer}"
        return answer

    def set(self, *routes):
        self.do("set", routes=routes)

    def attempt(self, *routes, **more):
        return self.word("set", routes=routes, **more)

    def phases(self):
        return {name: route["phase"] for name, route in self.do("state")["routes"].items()}

    def sections(self, name):
        return self.do("state")["routes"][name]["sections"]

    def ticks(self, count=1):  # from stage 2
        for _ in range(count):
            self.do("tick")


class BoxCase(BenchCase):
    def open(self, plan=YARD):
        draw(self.bench, plan)
        self.field = Field(self.bench, plan)  # from stage 2
        return Box(self.bench)
