# engram-canary-58ceb31d-5be1-448f-b8cb-53a04d0f3bf2
"""The rules worked out the slow way, and a tent that is compared with them."""

import base64
import itertools
import math
import struct
import zlib
from fractions import Fraction

from support import Tent


def walk(tape):
    """(start, end, type, payload) for the frames of a dict of bytes."""
    found, free = [], 0
    for at in sorted(at for at, byte in tape.items() if byte == 0xA5):
        if at >= free and tape.get(at + 1) == 0x5A and at + 3 in tape:
            end = at + 8 + tape[at + 3]
            body = [tape.get(offset) for offset in range(at + 2, end)]
            if None not in body and zlib.crc32(bytes(body[:-4])) == int.from_bytes(bytes(body[-4:])):
                found.append((at, end, body[0], bytes(body[2:-4])))
                free = end
    return found


def instant(anchors, tick):
    if not anchors:
        return None
    ticks = sorted(anchors)
    if len(ticks) == 1:
        at = anchors[ticks[0]] + tick - ticks[0]
    else:
        index = min(max(sum(other <= tick for other in ticks), 1), len(ticks) - 1)
        left, right = ticks[index - 1], ticks[index]
        at = math.floor(
            anchors[left] + Fraction(anchors[right] - anchors[left], right - left) * (tick - left)
        )
    return at if 0 <= at <= 10**12 else None


def finish_of(wave, passings):
    points, finishes = wave["course"], []
    for count in range((wave.get("misses") or 0) + 1):
        for missed in itertools.combinations(range(len(points) - 1), count):
            now = wave["gun"]
            for index, point in enumerate(points):
                now += point["gap"]
                if index not in missed:
                    later = (at for mat, at in passings if mat in point["mats"] and at >= now)
                    now = min(later, default=math.inf)
            finishes.append(now)
    return None if min(finishes) == math.inf else min(finishes) - wave["gun"]


class Paper:
    def __init__(self):
        self.waves, self.runners, self.protests, self.loans, self.tapes, self.chutes = {}, {}, {}, {}, {}, {}
        self.reads, self.marks, self.bans = set(), set(), set()

    def note(self, op, fields):
        if op == "wave":
            self.waves[fields["id"]] = dict(fields)
        elif op == "regun":
            self.waves[fields["wave"]]["gun"] = fields["gun"]
        elif op == "enter":
            for entry in fields["runners"]:
                self.runners[entry["bib"]] = {**self.runners.get(entry["bib"], {}), **entry}
        elif op == "reads":
            self.reads |= {
                (r["mat"], r.get("boot"), r.get("tick", r.get("at")), r["chip"]) for r in fields["reads"]
            }
        elif op in ("sync", "ban"):
            target = self.marks if op == "sync" else self.bans
            target |= {(m["mat"], m["boot"], m["tick"], m["at"]) for m in fields["marks"]}
        elif op == "feed":
            tape = self.tapes.setdefault(fields["mat"], {})
            tape.update(enumerate(base64.b64decode(fields["data"]), fields["offset"]))
        elif op == "protest":
            self.protests |= {p["id"]: {**p, "verdict": "open"} for p in fields["protests"]}
        elif op == "rule":
            for ruling in fields["rulings"]:
                self.protests[ruling["id"]]["verdict"] = ruling["verdict"]
        elif op == "lend":
            self.loans |= {(loan["chip"], loan["from"]): loan.get("bib") for loan in fields["loans"]}
        elif op == "unlend":
            for loan in fields["loans"]:
                del self.loans[loan["chip"], loan["from"]]

    def decoded(self):
        reads, marks = set(self.reads), set(self.marks)
        for mat, tape in self.tapes.items():
            boot = 0
            for _, _, kind, payload in walk(tape):
                if (kind, len(payload)) == (3, 2):
                    boot = int.from_bytes(payload)
                elif (kind, len(payload)) == (2, 12) and int.from_bytes(payload[4:]) <= 10**12:
                    marks.add((mat, boot, *struct.unpack(">IQ", payload)))
                elif (kind, len(payload) % 8) == (1, 0):
                    reads |= {(mat, boot, tick, chip) for chip, tick in struct.iter_unpack(">II", payload)}
        clocks = {}
        for mat, boot, tick, at in sorted(marks - self.bans, reverse=True):
            clocks.setdefault((mat, boot), {})[tick] = at
        return reads, clocks

    def wearer(self, chip, at):
        starts = [start for lent, start in self.loans if lent == chip and start <= at]
        if starts:
            return self.loans[chip, max(starts)]
        return next((bib for bib, entry in self.runners.items() if entry.get("chip") == chip), None)

    def passings(self):
        (reads, clocks), found = self.decoded(), {}
        for mat, boot, tick, chip in reads:
            at = tick if boot is None else instant(clocks.get((mat, boot)), tick)
            if at is not None:
                found.setdefault(self.wearer(chip, at), []).append((mat, at))
        for mat, pairs in self.chutes.items():
            for bib, tick in pairs.items():
                if (at := instant(clocks.get((mat, 0)), tick)) is not None:
                    found.setdefault(bib, []).append((mat, at))
        return found

    def with_verdict(self, *verdicts):
        return [p for p in self.protests.values() if p["verdict"] in verdicts]

    def table(self, passings=None, also=()):
        """By bib: status, time, place, group place and group."""
        passings = self.passings() if passings is None else passings
        upheld, times = [*self.with_verdict("upheld"), *also], {}

        def of(bib, kind):
            return [p for p in upheld if p["bib"] == bib and p["kind"] == kind]

        for bib, entry in self.runners.items():
            usable = [(p["mat"], p["at"]) for p in of(bib, "credit")]
            for mat, at in passings.get(bib, ()):
                if not any(p["mat"] == mat and p["from"] <= at <= p["to"] for p in of(bib, "strike")):
                    usable.append((mat, at))
            time = finish_of(self.waves[entry["wave"]], usable)
            if time is not None and not of(bib, "disqualify"):
                times[bib] = time + sum(p["ms"] for p in of(bib, "penalty"))
        links = [(p["bib"], p["other"]) for p in upheld if p["bib"] in times and p.get("other") in times]
        for back, front in links * len(links):
            times[back] = max(times[back], times[front] + 1)
        table = {}
        for bib, entry in self.runners.items():
            if bib in times:
                ahead = [self.runners[other]["group"] for other in times if times[other] < times[bib]]
                table[bib] = ("finished", times[bib], len(ahead) + 1, ahead.count(entry["group"]) + 1)
            else:
                table[bib] = ("disqualified" if of(bib, "disqualify") else "unfinished", None, None, None)
            table[bib] += (entry["group"],)
        return table

    def prospects(self):
        passings, undecided = self.passings(), self.with_verdict("open")
        subsets = (itertools.combinations(undecided, size) for size in range(len(undecided) + 1))
        tables = [self.table(passings, chosen) for chosen in itertools.chain(*subsets)]
        answers = {}
        for bib in self.runners:
            rows = [table[bib] for table in tables if table[bib][0] == "finished"]
            places = [sorted(row[column] for row in rows) for column in (2, 3)]
            answers[bib] = (
                *([span[0], span[-1]] if span else None for span in places),
                len(rows) < len(tables),
            )
        return answers


def listing(table, group=None):
    rows = [(bib, row[1], row[3 if group else 2]) for bib, row in table.items() if group in (None, row[4])]
    return sorted((row for row in rows if row[1] is not None), key=lambda row: (row[1], row[0]))


def outlook(tent, bib):
    answer = tent.ask("prospects", bib=bib)
    return answer["place"], answer["group_place"], answer["may_drop_out"]


class Audited(Tent):
    """After each write, everyone's result is compared with the paper."""

    def __init__(self, bench, **options):
        super().__init__(bench, **options)
        self.paper, self.tables = Paper(), [{}]

    def deliver(self, op, fields):
        return super().write(op, **fields)

    def write(self, op, **fields):
        version = self.deliver(op, fields)
        assert version == len(self.tables)
        self.paper.note(op, fields)
        self.tables.append(self.paper.table())
        self.audit_results(self.tables[-1])
        return version

    def audit_results(self, table, **when):
        results = self.ask("results", bibs=list(table), **when)["results"]
        got = {r["bib"]: (r["status"], r["time"], r["place"], r["group_place"]) for r in results}
        assert got == {bib: row[:4] for bib, row in table.items()}, when or f"version {len(self.tables) - 1}"

    def audit_past(self, dice):
        versions = list(range(len(self.tables)))
        dice.shuffle(versions)
        for version in versions:
            table, since = (
                self.tables[version],
                dice.randint(max(0, version - dice.choice([1, 4, 99])), version),
            )
            self.audit_results(table, version=version)
            group = dice.choice([None, None, *(row[4] for row in table.values())][:5])
            offset = dice.randint(0, 4)
            assert (
                self.rows(version=version, group=group, offset=offset) == listing(table, group)[offset:][:100]
            )
            then = self.tables[since]
            changed = [bib for bib in sorted(table | then) if table.get(bib, ())[:2] != then.get(bib, ())[:2]]
            assert self.ask("changes", since=since, version=version)["bibs"] == changed, (since, version)

    def audit_prospects(self):
        assert {bib: outlook(self, bib) for bib in self.paper.runners} == self.paper.prospects()

    def audit_stream(self, mat="line", low=0, high=20_000):
        tape = self.paper.tapes.get(mat, {})
        frames, damage = walk(tape), []
        framed = {at for start, end, *_ in frames for at in range(start, end)}
        for at in sorted(at for at in tape.keys() - framed if low <= at < high):
            if damage and damage[-1][1] == at:
                damage[-1][1] += 1
            else:
                damage.append([at, at + 1])
        expected = [[start, end] for start, end, *_ in frames if low <= start < high]
        assert self.stream(low, high, mat) == (expected, damage)


class Kicked(Audited):
    """Once `kicking`, each write is killed at its first point, then its second and so on, and resent."""

    def __init__(self, bench):
        super().__init__(bench, tripwire=bench.tripwire())
        self.kicking = False

    def deliver(self, op, fields):
        fields = {"key": f"write{len(self.tables)}", **fields}
        for point in range(1, 13) if self.kicking else ():
            self.tripwire.kill_at(point)
            try:
                super().deliver(op, fields)
            except OSError:
                assert self.tripwire.tripped
            self.tripwire.disarm()
            if not self.tripwire.tripped:
                break
            self.restart()
            version = self.ask("standings", limit=1)["version"]
            if version == len(self.tables):
                break
            assert version == len(self.tables) - 1
            self.audit_results(self.tables[-1])
        return super().deliver(op, fields)
