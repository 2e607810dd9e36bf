# engram-canary-2443f06c-e1f1-4ac8-8999-e6a7992c9fda
"""A field with a referee, who judges every tick by the safety case."""

import contextlib
import itertools
import runpy
import time
from datetime import timedelta
from pathlib import Path

from definitions import met, needs
from support import YARD, Box, Field, draw

from testkit import Gate, background, eventually

LIVE = ("offered", "cancelling", "running")
RUN_DOWN = timedelta(seconds=90)
PANEL = runpy.run_path(str(Path(__file__).parents[1] / "stages" / "7-panel" / "panel.py"))["run"]


class Railway(Field):
    def __init__(self, bench, plan=YARD, panel=False):
        super().__init__(bench, plan)
        draw(bench, plan)
        self.bench, self.plan = bench, plan
        self.keys = bench.files / "keys"
        if panel:
            bench.env["PANEL_DIR"] = str(self.keys)
        self.box = Box(bench)
        self.calls = []
        self.meddle = {}  # by op: what becomes of the next such call's reply
        self.exact = True  # false once a box may be counting orders that it never sent
        self.reached, self.stopped = {}, {}

    def answer(self, call):
        self.calls.append(call["op"])
        reply = super().answer(call)
        return self.meddle.pop(call["op"], lambda reply: reply)(reply)

    def stall(self, op):
        gate = Gate()
        self.meddle[op] = lambda reply: gate.hold() or reply
        return gate

    def panel(self, *words):
        return PANEL(str(self.keys), *words)

    def alive(self):
        return [order for order in self.bus if order["number"] >= self.mark[order["device"]]]

    def sure(self):
        doubted = {order["device"] for order in self.alive() if order["to"] != self.at[order["device"]]}
        return {device: at for device, at in self.at.items() if at and device not in doubted}

    def told(self, device):
        return [order for order in self.bus if order["device"] == device]

    def echo(self):
        """Every order that was ever sent turns up again, and must do nothing."""
        before = dict(self.at)
        for order in sorted(self.bus, key=lambda order: order["number"]):
            self.deliver(order)
            assert self.at == before, f"the old order {order} took effect"

    def offer(self, *names):
        self.box.set(*names)
        self.settle()
        assert {self.box.phases()[name] for name in names} == {"offered"}

    def run(self, *positions, box=None):
        for position in positions:
            self.occupied = set(position.split())
            self.tick(box)

    def settle(self, box=None):
        waiting = list((box or self.box).phases().values()).count("waiting")
        for _ in range((len(self.plan["points"]) + 4) * (waiting + 1) + 1):
            if self.tick(box).keys() <= self.faulty:
                return
        raise AssertionError("the box does not come to rest")

    def tick(self, box=None):
        """Gives what each device was told."""
        box = box or self.box
        before = box.do("state")["routes"]
        sure, at, mark, first = self.sure(), dict(self.at), dict(self.mark), len(self.bus)
        threatened = [point for point in self.plan["points"] if at[point] and point not in sure]
        box.do("tick")
        after = box.do("state")["routes"]
        self.latest = after
        if self.bus[first:]:
            self._judge_numbers(first, mark)
        told = {order["device"]: order["to"] for order in self.bus[first:]}
        self._judge_safety(self.bus[first:], after, sure, at)
        self._judge_signals(box, told, after, sure)
        if self.exact:
            self._judge_phases(before, after, sure, told)
        for point in threatened:
            if self.plan["points"][point] in self.occupied and not box.words:
                assert told.get(point) == at[point], f"{point} may still move under a vehicle"
        return told

    def _judge_numbers(self, first, mark):
        highest = {}
        for n, order in enumerate(self.bus):
            earlier = highest.setdefault(order["device"], {})
            if n >= first:
                floor = max([0, *(number for to, number in earlier.items() if to != order["to"])])
                assert order["number"] > floor and order["number"] >= mark[order["device"]], order
            earlier[order["to"]] = max(order["number"], earlier.get(order["to"], 0))

    def proven(self, name, sure):
        clear = self.occupied.isdisjoint(self.plan["routes"][name]["sections"])
        return clear and all(met(need, sure) for need in needs(self.plan, name))

    def _judge_safety(self, orders, after, sure, at):
        left = dict(sure)
        live = {name: route["sections"] for name, route in after.items() if route["phase"] in LIVE}
        for order in orders:
            device, to = order["device"], order["to"]
            section = self.plan["points"].get(device)
            if section is None:
                assert to == "stop" or (self.proven(to, sure) and after[to]["phase"] == "offered"), order
            elif section in self.occupied:
                assert to == at[device], f"{order} moves a point under a vehicle"
            else:
                for name in (name for name, held in live.items() if section in held):
                    assert self.plan["routes"][name]["points"][device] == to, f"{order} is against {name}"
            if left.get(device) != to:
                left.pop(device, None)
        for name, held in live.items():
            for need in needs(self.plan, name, held):
                assert met(need, left) or not met(need, sure), f"{orders} uncover {need} of {name}"

    def _judge_signals(self, box, told, after, sure):
        theirs = getattr(box, "foreign", ())
        assert not told.keys() & set(theirs), "it ordered the other box's signal"
        for signal in self.at.keys() - self.plan["points"].keys() - set(theirs):
            if sure.get(signal) == "stop":
                continue
            mine = [name for name in after if self.plan["routes"][name]["signal"] == signal]
            assert mine and after[mine[0]]["phase"] in LIVE, f"{signal} may show a route that is not live"
            assert after[mine[0]]["sections"] == self.plan["routes"][mine[0]]["sections"]
            if after[mine[0]]["phase"] != "offered" or not self.proven(mine[0], sure):
                assert told.get(signal) == "stop", f"{signal} was not put to stop"

    def _judge_phases(self, before, after, sure, told):
        for name, was in before.items():
            if was["phase"] == "asking":
                continue
            expected = self._next(name, was["phase"], was["sections"], sure)
            now = after.get(name)
            assert (now and (now["phase"], now["sections"])) == expected, f"{name} was {was}, and is {now}"
            signal = self.plan["routes"][name]["signal"]
            if expected and expected[0] == "offered" and self.proven(name, sure):
                assert name in (sure.get(signal), told.get(signal)), f"{name} is proven and not signalled"

    def _next(self, name, phase, held, sure):
        route = self.plan["routes"][name]
        sections, at_stop = route["sections"], sure.get(route["signal"]) == "stop"
        if phase in ("offered", "cancelling") and sections[0] in self.occupied:
            phase, self.reached[name] = "running", 0
        if phase == "running":
            seen = [n for n, section in enumerate(sections) if section in self.occupied]
            self.reached[name] = max([self.reached.get(name, 0), *seen])
            if not at_stop:
                return phase, held
            passed = set(sections[: self.reached[name]]) - self.occupied
            held = list(itertools.dropwhile(passed.__contains__, held))
            return (phase, held) if len(held) > 1 else None
        if phase != "cancelling" and self.proven(name, sure):
            self.stopped.pop(name, None)
            return "offered", held
        if phase == "waiting" or not at_stop:
            self.stopped.pop(name, None)
            return phase, held
        since = self.stopped.setdefault(name, self.bench.clock.now)
        if route.get("from") in self.occupied and self.bench.clock.now - since < RUN_DOWN:
            return phase, held
        return None if phase == "cancelling" else ("waiting", held)


def write_points():
    """1, 2, 3 and so on. The caller stops when its tripwire no longer trips."""
    yield from range(1, 200)
    raise AssertionError("one request makes hundreds of writes")


def killed_in(box, wire, number, op, only="", **fields):
    """Kill a box that has the tripwire at that write of the request, and start it again."""
    wire.kill_at(number, only)
    with contextlib.suppress(OSError):
        box.ask(op, **fields)
    wire.disarm()
    if wire.tripped:
        box.reboot(wire)
    return wire.tripped


@contextlib.contextmanager
def stopped_in(box, wire, number, op, only="", **fields):
    """The request stands still at that write until the block ends. Its answer is in the call's result."""
    gate = wire.hold_at(number, only)
    call = background(lambda: box.ask(op, **fields))
    eventually(lambda: gate.reached or call.done)
    call.stopped = gate.reached
    wire.disarm()
    try:
        yield call
    finally:
        gate.open()
    call.result()


def cpu_of(box, work, limit=20.0):
    """Gives up as soon as the work has taken the box more than the limit."""
    start = box.process.cpu_seconds
    call = background(work)
    while not call.done and box.process.cpu_seconds - start <= limit:
        time.sleep(0.02)
    spent = box.process.cpu_seconds - start
    assert spent <= limit, f"it took over {limit:.2f} CPU seconds"
    call.result()
    return spent
