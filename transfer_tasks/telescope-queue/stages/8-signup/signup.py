#!/usr/bin/env python3
"""The sign-up sheet. Works in $DATA_DIR/signup.

signup.py init +HHMM                            signup.py drop REF
signup.py book INST YYMMDD HHMM HHMM WHO [N]    signup.py move REF YYMMDD
signup.py pencil INST YYMMDD HHMM HHMM WHO [N]  signup.py skip REF YYMMDD
signup.py ink REF                               signup.py same OLD NEW
signup.py who INST INSTANT                      signup.py tidy
"""

import fcntl
import os
import re
import sys
from datetime import UTC, datetime


class No(Exception):
    pass


def minute(moment):
    return int(moment.timestamp()) // 60


def midnight(night):
    return minute(datetime.strptime("20" + night, "%Y%m%d").replace(tzinfo=UTC))


def hm(text):
    m = int(text[:2]) * 60 + int(text[2:])
    return m + 1440 if m < 720 else m


class Sheet:
    def __init__(self, path, now):
        self.path, self.now = path, now
        self.rows, self.same, self.top = {}, {}, 0
        with open(path, encoding="latin-1", newline="") as f:
            head, *lines = f.read().split("\n")
        _, _, edition, _, self.clock, _ = head.split()
        self.edition = int(edition)
        self.ahead = int(self.clock[0] + "1") * (int(self.clock[1:3]) * 60 + int(self.clock[3:]))
        for line in lines:
            if line.endswith(" ;"):
                self.play(line.split()[:-1])

    def key(self, inst):
        inst = inst.lower()[:8]
        while inst in self.same:
            inst = self.same[inst]
        return inst

    def play(self, w):
        if w[0] == "same":
            if self.key(w[1]) != self.key(w[2]):
                self.same[self.key(w[1])] = self.key(w[2])
            return
        ref = int(w[1])
        self.top = max(self.top, ref)
        if w[0] == "res":  # nothing writes these any more
            w = ["book", ref, w[2], "".join(reversed(w[3].split("."))), "1800", "0600", "1", w[4]]
        if w[0] in ("book", "pencil"):
            row = dict(zip(("inst", "night", "a", "b", "n", "who", "made"), w[2:], strict=False))
            self.rows[ref] = {"made": None, **row, "skip": []}
        elif ref in self.rows:
            if w[0] == "drop":
                del self.rows[ref]
            elif w[0] == "ink":
                self.rows[ref]["made"] = None
            elif w[0] == "move":
                self.rows[ref]["night"] = w[2]
            elif w[0] == "skip":
                self.rows[ref]["skip"].append(w[2])

    def times(self, row):
        if row["made"] and self.now >= int(row["made"]) + 2880:
            return
        a, b = hm(row["a"]), hm(row["b"])
        for week in range(int(row["n"])):
            day = midnight(row["night"]) + week * 10080
            if day not in map(midnight, row["skip"]):
                yield day + a - self.ahead, day + b + 1440 * (b <= a) - self.ahead

    def during(self, inst, a, b):
        inst = self.key(inst)
        for ref, row in self.rows.items():
            meets = inst == "dome" or self.key(row["inst"]) in (inst, "dome")
            if meets and any(x < b and a < y for x, y in self.times(row)):
                yield ref

    def write(self, *words):
        w = [str(word) for word in words]
        self.play(w)
        if w[0] in ("book", "pencil", "move"):
            row = self.rows[int(w[1])]
            for a, b in self.times(row):
                for other in self.during(row["inst"], a, b):
                    if other != int(w[1]):
                        raise No("taken by " + self.rows[other]["who"])
        with open(self.path, "a", encoding="latin-1") as f:
            f.write("\n" + " ".join(w) + " ;")

    def tidy(self):
        out = [f"signup edition {self.edition + 1} clock {self.clock}"]
        out += [f"same {old} {new}" for old, new in self.same.items()]
        keep = [row for row in self.rows.values() if any(b > self.now for _, b in self.times(row))]
        for ref, row in enumerate(keep, 1):
            text = "{inst} {night} {a} {b} {n} {who}".format(**row)
            out.append(f"pencil {ref} {text} {row['made']}" if row["made"] else f"book {ref} {text}")
            out += [f"skip {ref} {night}" for night in row["skip"]]
        replace(self.path, " ;\n".join(out) + " ;")


def replace(path, text):
    with open(path + ".new", "w", encoding="latin-1") as f:
        f.write(text)
    os.replace(path + ".new", path)


WORD, NIGHT, TIME = r"[A-Za-z0-9_-]+", r"\d{6}", r"([012]\d|3[0-5])[0-5]\d"
USAGE = (
    rf"init [+-]\d{{4}}|tidy|who {WORD} \S+|same {WORD} {WORD}|(drop|ink) \d+|(move|skip) \d+ {NIGHT}"
    rf"|(book|pencil) {WORD} {NIGHT} {TIME} {TIME} {WORD}( [1-9]\d?)?"
)


def change(path, now, verb, args):
    if verb == "init":
        if os.path.exists(path):
            raise No("there is a sheet")
        replace(path, f"signup edition 1 clock {args[0]} ;")
        return "ok"
    s = Sheet(path, now)
    if verb in ("book", "pencil"):
        made = [now] if verb == "pencil" else []
        s.write(verb, s.top + 1, *args[:4], args[5] if args[5:] else 1, args[4], *made)
        return str(s.top)
    if verb == "tidy":
        s.tidy()
    elif verb == "same":
        if "dome" in map(s.key, args):
            raise No("not the dome")
        s.write(verb, *args)
    elif int(args[0]) in s.rows and any(s.times(s.rows[int(args[0])])):
        if args[1:]:
            midnight(args[1])
        s.write(verb, *args)
    else:
        raise No("no such booking")
    return "ok"


def run(folder, moment, argv):
    if not re.fullmatch(USAGE, " ".join(argv), re.ASCII):
        raise No(__doc__)
    path = os.path.join(folder, "sheet.txt")
    if argv[0] == "who":
        s, m = Sheet(path, minute(moment)), minute(datetime.fromisoformat(argv[2]))
        return " ".join(sorted({s.rows[ref]["who"] for ref in s.during(argv[1], m, m + 1)}))
    os.makedirs(folder, exist_ok=True)
    with open(os.path.join(folder, "sheet.lock"), "a") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise No("somebody has the pen, try again") from None
        return change(path, minute(moment), argv[0], argv[1:])


if __name__ == "__main__":
    present = datetime.now(UTC)
    if "CLOCK_FILE" in os.environ:
        with open(os.environ["CLOCK_FILE"]) as clock:
            present = datetime.fromisoformat(clock.read().strip())
    try:
        print(run(os.path.join(os.environ.get("DATA_DIR", "data"), "signup"), present, sys.argv[1:]))
    except (No, ValueError, FileNotFoundError) as why:
        sys.exit(str(why))
