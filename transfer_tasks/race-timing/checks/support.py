"""The timing tent's end of things."""

import base64  # from stage 3
import json  # from stage 6
import struct  # from stage 3
import threading  # from stage 6
import zlib  # from stage 3

from testkit import BenchCase


def course(*mats, gap=1):
    return [{"mats": names.split(), "gap": gap} for names in mats]


def runner(bib, wave="red", group="all"):
    """Their chip is their bib plus 100."""
    return {"bib": bib, "chip": bib + 100, "wave": wave, "group": group}


def seen(bib, at, mat="line"):
    return {"mat": mat, "chip": bib + 100, "at": at}


def ticked(bib, tick, mat="line", boot=1):  # from stage 2
    return {"mat": mat, "chip": bib + 100, "boot": boot, "tick": tick}


def mark(tick, at, mat="line", boot=1):  # from stage 2
    return {"mat": mat, "boot": boot, "tick": tick, "at": at}


def frame(kind, payload):  # from stage 3
    body = bytes([kind, len(payload)]) + payload
    return b"\xa5\x5a" + body + struct.pack(">I", zlib.crc32(body))


def reads_frame(*bibs_and_ticks):  # from stage 3
    return frame(1, b"".join(struct.pack(">II", bib + 100, tick) for bib, tick in bibs_and_ticks))


def mark_frame(tick, at):  # from stage 3
    return frame(2, struct.pack(">IQ", tick, at))


def boot_frame(boot):  # from stage 3
    return frame(3, struct.pack(">H", boot))


def piece(offset, data, mat="line"):  # from stage 3
    return {"mat": mat, "offset": offset, "data": base64.b64encode(data).decode()}


def protest(id, bib, kind, **details):  # from stage 5
    return {"id": id, "bib": bib, "kind": kind, **details}


class Tent:
    def __init__(self, bench, tripwire=None):
        self.bench, self.tripwire = bench, tripwire
        self.switch_on()

    def switch_on(self):
        self.server = self.bench.serve("run", tripwire=self.tripwire, as_peer="timing")
        self.link = self.server.connect()

    def switch_off(self):
        self.link.close()
        self.server.kill()

    def restart(self):
        self.switch_off()
        self.switch_on()

    def error(self, op, **fields):
        return self.link.ask_json({"op": op, **fields}).get("error")

    def ask(self, op, **fields):
        answer = self.link.ask_json({"op": op, **fields})
        assert answer.get("ok") is True, f"{op} got {answer}"
        return answer

    def write(self, op, **fields):
        return self.ask(op, **fields)["version"]

    def sprint(self, finishes):
        """One wave with its gun at 0 and one mat. By bib, the instant of a read there, or None."""
        self.write("wave", id="red", gun=0, course=course("line"))
        self.write("enter", runners=[runner(bib) for bib in finishes])
        self.write("reads", reads=[seen(bib, at) for bib, at in finishes.items() if at is not None])
        return self

    def column(self, field, *bibs, **fields):
        return [result[field] for result in self.ask("results", bibs=bibs, **fields)["results"]]

    def times(self, *bibs, **fields):
        return self.column("time", *bibs, **fields)

    def rows(self, **fields):
        rows = self.ask("standings", **{"limit": 100, **fields})["rows"]
        return [(row["bib"], row["time"], row["place"]) for row in rows]

    def feed(self, offset, data, mat="line"):  # from stage 3
        return self.write("feed", **piece(offset, data, mat))

    def stream(self, low=0, high=10_000, mat="line"):  # from stage 3
        answer = self.ask("stream", mat=mat, to=high, **{"from": low})
        return answer["frames"], answer["damage"]

    def rule(self, verdict, *ids):  # from stage 5
        return self.write("rule", rulings=[{"id": id, "verdict": verdict} for id in ids])

    def uphold(self, *protests):  # from stage 5
        self.write("protest", protests=protests)
        return self.rule("upheld", *(lodged["id"] for lodged in protests))


class Sign:  # from stage 6
    """`radio` is shown each command first. It may answer "lose", "mute" (obey, then hang up) or "delay"."""

    def __init__(self, bench, rows):
        self.bench, self.life, self.obeyed, self.jams, self.delayed = bench, 0, 0, [], []
        self.radio = lambda command: None
        self.lock = threading.RLock()
        self.power_cut(rows)
        self.peer = bench.peer("sign", self.listen)

    def power_cut(self, rows):
        with self.lock:
            self.life, self.count, self.capacity, self.shown = (self.life + 37) % 101, 0, rows, []

    def listen(self, connection):
        with connection.makefile("rb") as lines:
            for line in lines:
                if not line.endswith(b"\n"):
                    return
                with self.lock:
                    reply = self.hear(json.loads(line))
                if reply is None:
                    return
                connection.sendall(json.dumps(reply).encode() + b"\n")

    def hear(self, message):
        if message["op"] == "status":
            return {"life": self.life, "count": self.count, "rows": self.capacity}
        fate = self.radio(message)
        if fate == "delay":
            self.delayed.append(message)
        reply = None if fate in ("lose", "delay") else self.judge(message)
        return None if fate else reply

    def judge(self, command):
        if (command["life"], command["count"]) != (self.life, self.count):
            return {"error": "stale"}
        op, at, shown = command["op"], command["at"], self.shown
        if not 0 <= at < len(shown) + (op == "insert"):
            self.jams.append(command)
        elif op == "delete":
            del shown[at]
        elif op == "retime":
            shown[at] = (shown[at][0], command["time"])
        elif len(shown) == self.capacity or command["bib"] in dict(shown):
            self.jams.append(command)
        else:
            shown.insert(at, (command["bib"], command["time"]))
        self.count += 1
        self.obeyed += 1
        return {"ok": True}

    def run_board(self, *group, tripwire=None):
        van = self.bench.files / "van"
        van.mkdir(exist_ok=True)
        result = self.bench.run("board", *group, env={"DATA_DIR": str(van)}, tripwire=tripwire)
        assert not self.jams, f"the sign jammed on {self.jams[0]}"
        return result


class TentCase(BenchCase):
    def pitch(self, **options):
        tent = Tent(self.bench, **options)
        self.addCleanup(lambda: tent.link.close())
        return tent
