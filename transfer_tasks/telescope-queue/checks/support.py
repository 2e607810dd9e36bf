"""Drives the queue. Slots are numbered from the instant at which a bench's clock starts."""

import hmac  # from stage 6
import json  # from stage 3
import runpy  # from stage 8
from datetime import UTC, datetime, timedelta
from pathlib import Path  # from stage 8

from plumbing import connect  # from stage 9

ORIGIN = datetime(2030, 1, 7, 9, tzinfo=UTC)


def at(slot, seconds=0):
    return (ORIGIN + timedelta(seconds=600 * slot + seconds)).strftime("%Y-%m-%dT%H:%M:%SZ")


def slot_of(instant):
    return (datetime.fromisoformat(instant) - ORIGIN) // timedelta(minutes=10)


def period(start, end):
    """Each end is a slot's number, or an instant."""
    return {key: edge if isinstance(edge, str) else at(edge) for key, edge in (("from", start), ("to", end))}


def wish(id, count, *windows, on="cam", **more):
    return {
        "id": id,
        "count": count,
        "instruments": on.split(),
        "windows": [period(*w) for w in windows] or None,
        **more,
    }


class Queue:
    """One daemon, with its instruments registered."""

    def __init__(self, bench, instruments="cam", options=(), env=None, tripwire=None):
        self.bench, self.tripwire = bench, tripwire
        self.instruments = instruments.split()
        self._launch = lambda: bench.serve("run", *options, env=env, tripwire=tripwire)
        self.server = self._launch()
        self._line = self.server.connect()
        for name in self.instruments:
            self.do("instrument", id=name)

    def restart(self):
        self._line.close()
        self.server.kill()
        self.server = self._launch()
        self._line = self.server.connect()

    def send(self, op, **fields):
        return self._line.ask_json({"op": op, **fields})

    def aside(self, op, **fields):
        """On a connection of its own."""
        return self.server.ask_json({"op": op, **fields})

    def do(self, op, **fields):
        reply = self.send(op, **fields)
        assert reply.get("ok") is True, f"{op} {str(fields)[:400]} got {reply}"
        return reply

    def verdict(self, op, **fields):
        reply = self.send(op, **fields)
        return "ok" if reply.get("ok") is True else reply["refused"]

    def book(self, *requests, **fields):
        self.do("submit", requests=requests, **fields)

    def offer(self, *requests, **fields):
        return self.verdict("submit", requests=requests, **fields)

    def show(self, id, keys="state", **fields):
        reply = self.do("status", id=id, **fields)
        values = tuple(reply[key] for key in keys.split())
        return values if len(values) > 1 else values[0]

    def plan(self):
        return sorted(
            (slot_of(row["slot"]), row["instrument"], row["request"]) for row in self.do("plan")["exposures"]
        )

    def go(self, slot, seconds=0):
        self.bench.clock.set(at(slot, seconds))

    def close(self, id, start, end, on="cam"):  # from stage 2
        self.do("close", id=id, instrument=on, **period(start, end))

    def shorts(self):  # from stage 2
        return self.do("shortfalls")["short"]

    def probe(self, request, **fields):  # from stage 2
        reply = self.do("probe", request=request, **fields)
        return reply["most"], sorted(reply["rivals"])

    def tick(self, *slots):  # from stage 3
        for slot in slots:
            self.go(slot)
            self.do("tick")

    def mount(self, instruments, telescope, since=0):  # from stage 10
        for name in instruments.split():
            self.do(
                "mount",
                instrument=name,
                telescope=telescope,
                **{"from": since if isinstance(since, str) else at(since)},
            )

    def void(self, start, end, on="cam"):  # from stage 11
        self.do("void", instrument=on, **period(start, end))

    def pinned(self):  # from stage 12
        return sorted((row["request"], slot_of(row["slot"])) for row in self.do("pinned")["pinned"])

    def needed(self):  # from stage 12
        return sorted((row["instrument"], slot_of(row["slot"])) for row in self.do("needed")["needed"])


class LinePeer:  # from stage 3
    """Gives one line for one line. While `down` it hangs up unread, and `gate` holds its next reply."""

    def __init__(self, bench, name):
        self.bench, self.name = bench, name
        self.down = False
        self.garbled = None
        self.gate = None
        bench.peer(name, self._converse)

    def _converse(self, connection):
        with connection.makefile("rb") as incoming:
            line = incoming.readline()
        if self.down or not line.endswith(b"\n"):
            return
        reply = self.answer(json.loads(line))
        gate, self.gate = self.gate, None
        if gate:
            gate.hold()
        if reply is not None:
            connection.sendall(self.garbled or json.dumps(reply).encode() + b"\n")

    @property
    def slot(self):
        return slot_of(self.bench.clock.now.isoformat())


class Camera(LinePeer):  # from stage 3
    """An instrument. Its `link` for orders is "fine", "mute" (no reply), "late" or "declines"."""

    def __init__(self, bench, name="cam", ticket=0):
        self.boot, self.ticket = 7, ticket
        self.link, self.fate, self.reading_out = "fine", "good", False
        self.orders, self.frames = [], []
        self.last = (-1, "", "good") if ticket else None
        self.on_order = lambda: None
        super().__init__(bench, name)

    @property
    def state(self):
        if self.last is None:
            return "idle"
        return "busy" if self.reading_out or self.last[0] == self.slot else self.last[2]

    def answer(self, message):
        if message["do"] == "look":
            return {"boot": self.boot, "ticket": self.ticket, "state": self.state}
        assert message["do"] == "expose", message
        self.orders.append(message)
        opened = self.link in ("fine", "mute") and self.deliver(message)
        self.on_order()
        return {"opened": opened} if self.link in ("fine", "declines") else None

    def deliver(self, order):
        current = order["boot"] == self.boot and slot_of(order["slot"]) == self.slot
        if not current or order["ticket"] <= self.ticket or self.state == "busy":
            return False
        self.ticket, self.last = order["ticket"], (self.slot, order["request"], self.fate)
        self.frames.append(self.last)
        return True

    @property
    def taken(self):
        return [(slot, request) for slot, request, _ in self.frames]

    def reboot(self):  # from stage 4
        self.boot, self.ticket, self.last = (self.boot * 5 + 3) % 64, 0, None


class Archive(LinePeer):  # from stage 4
    """It has filed the slots before `filed`, and vouches for those before `complete`."""

    def __init__(self, bench, *cameras):
        self.cameras = {camera.name: camera for camera in cameras}
        self.filed = self.complete = 0
        super().__init__(bench, "archive")

    def has(self, instrument, slot):
        frames = self.cameras[instrument].frames
        return slot < max(self.filed, self.complete) and any(f[0] == slot and f[2] == "good" for f in frames)

    def answer(self, message):
        assert message["do"] == "find", message
        return {
            "found": self.has(message["instrument"], slot_of(message["slot"])),
            "complete": at(self.complete),
        }


def narrow(token, *caveats):  # from stage 6
    path, seal = token.split("~")
    for caveat in caveats:
        path, seal = f"{path}/{caveat}", hmac.new(seal.encode(), caveat.encode(), "sha256").hexdigest()
    return f"{path}~{seal}"


class Staff:  # from stage 8
    """Runs signup.py on a bench's sheet."""

    def __init__(self, bench, clock="+0000"):
        above = Path(__file__).resolve().parents[1]
        self.program = runpy.run_path(str(next(above.glob("*/8-signup/signup.py"))))
        self.bench, self.folder = bench, bench.data / "signup"
        self.sheet = self.folder / "sheet.txt"
        self(f"init {clock}")

    def __call__(self, words):
        return self.program["run"](str(self.folder), self.bench.clock.now, words.split())

    def manages(self, words):
        try:
            self(words)
        except self.program["No"]:
            return False
        return True


class Relay:  # from stage 9
    """The way to a partner. Its `link` is "fine", "cut" or "mute" (it loses the reply)."""

    def __init__(self, bench, name, queue):
        self.queue, self.link, self.lines = queue, "fine", []
        self.hold_line = self.hold_reply = None
        bench.peer(name, self._carry)

    def deliver(self, line):
        with connect(self.queue.server.address, 60) as onward, onward.makefile("rb") as replies:
            onward.sendall(line)
            return replies.readline()

    def _carry(self, connection):
        with connection.makefile("rb") as incoming:
            line = incoming.readline()
        if not line.endswith(b"\n"):
            return
        self.lines.append(line)
        link, before, after = self.link, self.hold_line, self.hold_reply
        self.hold_line = self.hold_reply = None
        if before:
            before.hold()
        reply = b"" if link == "cut" else self.deliver(line)
        if after:
            after.hold()
        if link == "fine":
            connection.sendall(reply)


def partner(bench, name, instruments, zone="UTC", tripwire=None):  # from stage 9
    """A daemon with a folder of its own, and `relay` in front of it."""
    folder = bench.files / name
    folder.mkdir()
    queue = Queue(bench, instruments, ("--name", name, "--zone", zone), {"DATA_DIR": str(folder)}, tripwire)
    queue.relay = Relay(bench, name, queue)
    return queue
