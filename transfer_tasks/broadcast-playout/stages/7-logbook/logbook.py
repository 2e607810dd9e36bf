"""LOGBOOK 4.1, traffic department.

logbook.py FOLDER DAY new | list | sheet | pack
logbook.py FOLDER DAY add AFTER P|C HOUSE FRAMES [HH:MM:SS]      (AFTER is a line number, 0 for the top)
logbook.py FOLDER DAY memo AFTER TEXT
logbook.py FOLDER DAY house|length|start|remark LINE VALUE       (start - takes the start off)
logbook.py FOLDER DAY strike|recall LINE
"""

import fcntl
import os
import sys

W = 96
CP = "cp437"
MARK, NO, NXT, KIND = slice(0, 1), slice(1, 6), slice(6, 11), slice(11, 12)
HOUSE, LEN, START, REM = slice(12, 24), slice(24, 33), slice(33, 40), slice(40, 70)
# 70 to 92 belonged to the billing machine
USED, TOP, LASTNO = slice(8, 13), slice(13, 18), slice(18, 23)


class Stop(Exception):
    pass


def total(b):
    t = 0
    for c in b:
        t = (t * 3 + c) % 251
    return b"%02X" % t


def seal(r):
    r[92:96] = total(r[:92]) + b"\r\n"
    return bytes(r)


def put(r, where, text):
    n = where.stop - where.start
    r[where] = text.encode(CP, "replace")[:n].ljust(n)


def num(r, where):
    return int(bytes(r[where]).strip() or b"0")


def setnum(r, where, n):
    r[where] = b"%05d" % n


def frames(r):
    t = r[LEN].decode(CP).strip()
    if "+" in t:  # feet and frames, from the telecine
        feet, odd = t.split("+")
        return int(feet) * 16 + int(odd)
    if ":" in t:  # before 4.0
        m, s = t.split(":")
        return (int(m or 0) * 60 + int(s)) * 30
    return int(t) * 30


def start(r):
    t = r[START].decode(CP)
    if not t.strip():
        return "-"
    h, m, s = int(t[0:2]) % 12, int(t[2:4]), int(t[4:6].strip() or 0)
    h += {"A": 0, "P": 12, "X": 24, "N": 12, "M": 24}[t[6].upper()]
    if h < 6:  # people would type A for the small hours
        h += 24
    return f"{h:02}:{m:02}:{s:02};{2 if s == 0 and m % 10 else 0:02}"


def type_start(r, t):
    if t == "-":
        return put(r, START, "")
    h, m, s = map(int, t.split(":"))
    if not (6 <= h <= 30 and 0 <= m < 60 and 0 <= s < 60):
        raise Stop("BAD TIME")
    return put(r, START, f"{h % 12 or 12:02}{m:02}{s:02}{'APX'[h // 12]}")


def type_house(r, t):
    if t != '"' and not (t[:1].isascii() and t[:1].isalnum()):
        raise Stop("BAD HOUSE NUMBER")
    put(r, HOUSE, t.upper())


def type_length(r, t):
    if not 0 < int(t) < 10**7:
        raise Stop("BAD LENGTH")
    put(r, LEN, f"{int(t) // 16:6}+{int(t) % 16:02}")


class Book:
    def __init__(self, folder, day):
        stem = os.path.join(folder, day[5:7] + day[8:10] + day[2:4])
        self.path, self.jnl = stem + ".LBK", stem + ".JNL"
        self.dirty = set()

    def catch_up(self):
        if not os.path.exists(self.jnl):
            return
        with open(self.jnl, "rb") as f:
            j = f.read()
        if j[-5:] == b"FIN" + total(j[:-5]) and os.path.exists(self.path):
            with open(self.path, "r+b") as f:
                for i in range(0, len(j) - 5, W + 5):
                    f.seek(int(j[i : i + 5]) * W)
                    f.write(j[i + 5 : i + 5 + W])
        os.remove(self.jnl)

    def load(self):
        self.catch_up()
        if not os.path.exists(self.path):
            raise Stop("NO SUCH DAY")
        with open(self.path, "rb") as f:
            self.raw = f.read()
        self.recs = {}
        head = self.rec(0)
        if head[:8] != b"LOGBOOK4":
            raise Stop("DAMAGED")
        self.chain, at = [], num(head, TOP)
        while at:
            if at in self.recs or at > num(head, USED):
                raise Stop("DAMAGED")
            self.chain.append(at)
            at = num(self.rec(at), NXT)

    def rec(self, at):
        if at not in self.recs:
            r = bytearray(self.raw[at * W : at * W + W])
            # ?? is what the night engineer's patch program leaves
            if len(r) < W or r[92:94] not in (total(r[:92]), b"??"):
                raise Stop("DAMAGED")
            self.recs[at] = r
        return self.recs[at]

    def edit(self, at):
        self.dirty.add(at)
        return self.recs[at]

    def find(self, no):
        for at in self.chain:
            if num(self.recs[at], NO) == int(no):
                return at
        raise Stop("NO SUCH LINE")

    def lines(self):
        above = "SLATE"
        for at in self.chain:
            r = self.recs[at]
            if r[KIND] in (b"P", b"C", b"L", b"K"):
                house = r[HOUSE].decode(CP).rstrip(" ")
                above = above if house in ('"', "") else house
                yield r, above
            else:
                yield r, None

    def insert(self, after, kind):
        prev, link = (self.find(after), NXT) if int(after) else (0, TOP)
        head = self.edit(0)
        at, r = num(head, USED) + 1, bytearray(b" " * W)
        setnum(head, USED, at)
        setnum(head, LASTNO, num(head, LASTNO) + 1)
        setnum(r, NO, num(head, LASTNO))
        setnum(r, NXT, num(self.recs[prev], link))
        setnum(self.edit(prev), link, at)
        put(r, KIND, kind)
        self.recs[at] = r
        return self.edit(at)

    def save(self):
        j = b"".join(b"%05d" % at + seal(self.recs[at]) for at in sorted(self.dirty))
        with open(self.jnl, "wb") as f:
            f.write(j + b"FIN" + total(j))
        self.catch_up()

    def rewrite(self, head, rows):
        setnum(head, USED, len(rows))
        setnum(head, TOP, 1 if rows else 0)
        for i, r in enumerate(rows, 1):
            setnum(r, NXT, i + 1 if i < len(rows) else 0)
        with open(self.path + "$", "wb") as f:
            f.write(b"".join(seal(r) for r in [head, *rows]) + b"\x1a")
        os.replace(self.path + "$", self.path)


def obey(book, verb, *a):
    if verb == "new":
        book.catch_up()
        if os.path.exists(book.path):
            raise Stop("DAY EXISTS")
        book.rewrite(bytearray(b"LOGBOOK4000000000000000".ljust(W)), [])
        return []
    book.load()
    if verb == "list":
        return [
            f"{num(r, NO)}\t{'break' if r[KIND] in (b'C', b'K') else 'item'}\t{h}\t{frames(r)}\t{start(r)}"
            for r, h in book.lines()
            if h and r[MARK] != b"*" and frames(r)
        ]
    if verb == "sheet":
        return [
            f"{num(r, NO)}\t{r[MARK].decode(CP)}\t{h or ''}\t{r[REM].decode(CP).rstrip()}"
            for r, h in book.lines()
        ]
    if verb == "pack":
        rows = []
        for r, h in list(book.lines()):
            if r[MARK] != b"*":
                if h:
                    put(r, HOUSE, h)
                rows.append(r)
        book.rewrite(book.recs[0], rows)
        return []
    if verb == "add" and a[1] in ("P", "C"):
        r = book.insert(a[0], a[1])
        type_house(r, a[2])
        type_length(r, a[3])
        type_start(r, a[4] if a[4:] else "-")
    elif verb == "memo":
        r = book.insert(a[0], "M")
        put(r, REM, a[1])
    elif verb in ("strike", "recall"):
        r = book.edit(book.find(a[0]))
        put(r, MARK, "*" if verb == "strike" else " ")
    elif verb == "remark":
        r = book.edit(book.find(a[0]))
        put(r, REM, a[1])
    elif verb in ("house", "length", "start"):
        r = book.edit(book.find(a[0]))
        {"house": type_house, "length": type_length, "start": type_start}[verb](r, a[1])
    else:
        raise Stop("WHAT?")
    book.save()
    return [str(num(r, NO))]


def seize(fd):
    try:
        fcntl.flock(fd, fcntl.LOCK_NB + fcntl.LOCK_EX)
    except OSError:
        raise Stop("BOOK IN USE") from None


def run(folder, day, *words):
    os.makedirs(folder, exist_ok=True)
    fd = os.open(f"{folder}/BOOK.LCK", os.O_WRONLY | os.O_CREAT, 0o666)
    try:
        seize(fd)
        return obey(Book(folder, day), *words)
    finally:
        os.close(fd)


if __name__ == "__main__":
    try:
        for line in run(*sys.argv[1:]):
            print(line)
    except Stop as why:
        sys.exit(str(why))
    except (TypeError, ValueError, IndexError):
        sys.exit(__doc__)
