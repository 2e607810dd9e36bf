"""STAFFBOOK 3.1. Staff gauge heights. W. Ferris. Ported from the BASIC, same files.

usage: staffbook.py FOLDER init | gauge NAME | rename NO NAME | drop NO
                         | obs NO YYMMDD HHMM FEET [ICE] | strike NO YYMMDD HHMM
                         | rating NO YYMMDD FEET=CFS ... | shift NO YYMMDD FEET
                         | tidy | list
"""

import fcntl
import os
import sys

FILES = ("GAUGES.DAT", "HEIGHTS.DAT", "RATINGS.DAT", "SHIFTS.DAT")


def hund(s):
    return round(float(s) * 100)


def full(d):
    return ("19" if d[:2] >= "70" else "20") + d


def serial(d):
    # good enough for prorating
    d = full(d)
    return int(d[:4]) * 360 + int(d[4:6]) * 30 + min(int(d[6:]), 30)


class Book:
    def __init__(self, folder):
        self.folder = folder

    def path(self, name):
        return os.path.join(self.folder, name)

    def raw(self, name):
        if not os.path.exists(self.path(name)):
            return b""
        with open(self.path(name), "rb") as f:
            return f.read()

    def lines(self, name):
        # the old machine ended its files with ^Z, and left junk after it
        text = self.raw(name).split(b"\x1a")[0].decode("cp437")
        return [x for x in text.split("\r\n")[:-1] if x.strip() and x[0] != "*"]

    def post(self, name, rows, fresh=False):
        """Write it to PENDING first. The power here is what it is."""
        old = self.raw(name).split(b"\x1a")[0]
        at = 0 if fresh or b"\r\n" not in old else old.rindex(b"\r\n") + 2
        body = "".join(x + "\r\n" for x in rows).encode("cp437")
        with open(self.path("PENDING"), "wb") as f:
            f.write(f"{name} {at} {sum(body) % 9973}\r\n".encode() + body + b"END\r\n")
        self.recover()

    def recover(self):
        head, _, rest = self.raw("PENDING").partition(b"\r\n")
        if rest.endswith(b"END\r\n"):
            name, at, check = head.decode().split()
            if sum(rest[:-5]) % 9973 == int(check):
                with open(self.path(name), "ab") as f:
                    f.truncate(int(at))
                    f.write(rest[:-5])
        if os.path.exists(self.path("PENDING")):
            os.remove(self.path("PENDING"))

    def gauges(self):
        g = {}
        for x in self.lines("GAUGES.DAT"):
            g[int(x[:3])] = x[3:23].strip()
        return {no: name for no, name in g.items() if name}

    def heights(self):
        h = {}
        for x in self.lines("HEIGHTS.DAT"):
            key = (int(x[:3]), x[3:9], x[9:13].strip().zfill(4) if x[9:13].strip() else "0800")
            if x[13:18] == "-----":
                h.pop(key, None)
            else:
                h[key] = (int(x[13:18]), x[18:19])
        return h

    def shift(self, no, d, start):
        # a new rating already allows for the shifts before it
        s = {x[3:9]: int(x[9:14]) for x in self.lines("SHIFTS.DAT") if int(x[:3]) == no}
        days = sorted((k for k in s if full(k) >= full(start)), key=full)
        before = [k for k in days if full(k) <= full(d)]
        after = days[len(before) :]
        if not before:
            return 0
        a = before[-1]
        if not after or serial(after[0]) == serial(a):
            return s[a]
        b = after[0]
        return s[a] + int((s[b] - s[a]) * (serial(d) - serial(a)) / (serial(b) - serial(a)))

    def flow(self, no, d, height):
        r = {x[3:9]: x[9:] for x in self.lines("RATINGS.DAT") if int(x[:3]) == no}
        starts = [k for k in r if full(k) <= full(d)]
        if not starts:
            return None
        start = max(starts, key=full)
        t = r[start]
        table = sorted((int(t[i : i + 5]), int(t[i + 5 : i + 12])) for i in range(0, len(t), 12))
        if len(table) < 2:
            return None
        height += self.shift(no, d, start)
        if height < table[0][0]:
            return 0
        i = 1
        while i < len(table) - 1 and table[i][0] < height:
            i += 1
        (h0, q0), (h1, q1) = table[i - 1], table[i]
        return max(0, q0 + (q1 - q0) * (height - h0) // (h1 - h0))

    def listing(self):
        g, h, out, last = self.gauges(), self.heights(), [], {}
        for no, d, t in sorted(h, key=lambda k: (k[0], full(k[1]), k[2])):
            if no not in g:
                continue
            height, flag = h[no, d, t]
            q = self.flow(no, d, height)
            if flag == "I":
                # ice backs the water up: never more than the last open-water flow
                q = None if q is None or no not in last else min(q, last[no])
            elif q is not None:
                last[no] = q
            f = full(d)
            cfs = "" if q is None else f"{q // 100}.{q % 100:02}"
            out.append(f"{g[no]:20} {f[:4]}-{f[4:6]}-{f[6:]} {t[:2]}:{t[2:]} {cfs:>10}")
        return out

    def do(self, cmd, *a):
        if cmd == "list":
            return self.listing()
        if cmd == "init":
            for name in FILES:
                open(self.path(name), "ab").close()
        elif cmd == "gauge":
            # the lowest free number. NB a dropped gauge's heights are still there until tidy
            no = min(set(range(1, 1000)) - set(self.gauges()))
            self.post("GAUGES.DAT", [f"{no:3}{a[0].upper()}"])
            return [str(no)]
        elif cmd in ("rename", "drop"):
            self.post("GAUGES.DAT", [f"{int(a[0]):3}{''.join(a[1:]).upper()}"])
        elif cmd == "obs":
            self.post("HEIGHTS.DAT", [f"{int(a[0]):3}{a[1]}{a[2]:>4}{hund(a[3]):5}{'I' if a[4:] else ''}"])
        elif cmd == "strike":
            self.post("HEIGHTS.DAT", [f"{int(a[0]):3}{a[1]}{a[2]:>4}-----"])
        elif cmd == "rating":
            pairs = {hund(p.split("=")[0]): hund(p.split("=")[1]) for p in a[2:]}
            self.post(
                "RATINGS.DAT", [f"{int(a[0]):3}{a[1]}" + "".join(f"{k:5}{v:7}" for k, v in pairs.items())]
            )
        elif cmd == "shift":
            self.post("SHIFTS.DAT", [f"{int(a[0]):3}{a[1]}{hund(a[2]):5}"])
        elif cmd == "tidy":
            g = self.gauges()
            rows = [f"{k[0]:3}{k[1]}{k[2]}{v[0]:5}{v[1]}" for k, v in self.heights().items() if k[0] in g]
            self.post("HEIGHTS.DAT", sorted(rows), fresh=True)
        else:
            sys.exit(__doc__)
        return []


def run(folder, *words):
    os.makedirs(folder, exist_ok=True)
    turn = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(turn, fcntl.LOCK_EX)
        book = Book(folder)
        book.recover()
        return book.do(*words)
    finally:
        os.close(turn)


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    for line in run(*sys.argv[1:]):
        print(line)
