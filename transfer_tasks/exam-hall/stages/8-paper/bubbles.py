"""BUBBLES. usage: bubbles.py FOLDER scan|fix|name|shred|undo|tidy|list|mark|slip ..."""

import fcntl
import os
import sys
import time
import zlib


def nm(s):
    s = s.upper().replace("O", "0")[:12]
    if not (s.isascii() and s.isalnum()):
        raise ValueError(s)
    return s


def eye(cell):
    d = [int(c) for c in cell.ljust(8, "0")[:8]]
    a, b = sorted(d)[:-3:-1]
    return "ABCDEFGH"[d.index(a)] if a > 4 and a - b > 2 else "-"


def load(d):
    p = d + "/SHEETS.DAT"
    if not os.path.exists(p):
        p = d + "/SHEETS.NEW"
    ops, k = [], 0
    if os.path.exists(p):
        with open(p, "rb") as f:
            for ln in f.read().split(b"\n"):
                t, _, c = ln.rpartition(b"|")
                if t and c.rstrip(b"\r") == b"%08x" % zlib.crc32(t, k):
                    k = zlib.crc32(t, k)
                    if t != b"U":
                        ops.append(t.decode().split(" "))
                    elif ops:
                        ops.pop()
    pile = []
    for o in ops:
        if o[0] == "S":
            row = [eye(c) for c in o[3].split(",")]
            if o[4:]:  # fed upside down
                row = [c if c == "-" else chr(137 - ord(c)) for c in row[::-1]]
            pile.append([o[1], o[2], row, True])
            continue
        s = pile[int(o[1]) - 1]
        if o[0] == "F":
            s[2] += "-" * (int(o[2]) - len(s[2]))
            s[2][int(o[2]) - 1] = o[3]
        elif o[0] == "N":
            s[0] = o[2]
        else:
            s[3] = not s[3]
    return pile, k


def put(f, t, k):
    k = zlib.crc32(t.encode(), k)
    f.write(b"%s|%08x\r\n" % (t.encode(), k))
    return k


def marks(d):
    if not os.path.exists(d + "/MARKS.DAT"):
        return []
    with open(d + "/MARKS.DAT", "rb") as f:
        b = f.read()
    if b[-4:] != zlib.adler32(b[:-4]).to_bytes(4, "little"):
        raise ValueError("MARKS.DAT")
    return [b[i : i + 28].decode() for i in range(0, len(b) - 4, 28)]


def run(d, cmd, *a):
    pile, k = load(d)
    if cmd == "list":
        top = {}
        for s in pile:
            if s[3] and (s[0] not in top or s[1] > top[s[0]][1]):
                top[s[0]] = s
        return "\n".join(f"{n} {s[1]} {''.join(s[2])}" for n, s in sorted(top.items()))
    if cmd == "slip":
        r, n = marks(d), nm(a[0]).rjust(12)
        while r:
            h = len(r) // 2
            if r[h][:12] == n:
                v = int(r[h][12:22])
                return f"{n.strip()} {v - 9999999999 if v > 4999999999 else v} {int(r[h][22:], 16)}"
            r = r[:h] if n < r[h][:12] else r[h + 1 :]
        return n.strip() + " ABSENT"
    if cmd == "mark":
        n, v = nm(a[0]).rjust(12), int(a[1])
        r = [x for x in marks(d) if x[:12] != n] + [f"{n}{v % 9999999999:010}{int(a[2]):06X}"]
        b = "".join(sorted(r)).encode()
        with open(d + "/MARKS.DAT", "wb") as f:
            f.write(b + zlib.adler32(b).to_bytes(4, "little"))
        return "OK"
    if os.path.exists(d + "/SHEETS.NEW") and not os.path.exists(d + "/SHEETS.DAT"):
        os.rename(d + "/SHEETS.NEW", d + "/SHEETS.DAT")
    if cmd == "tidy":
        if not pile:
            return "OK"
        with open(d + "/SHEETS.NEW", "wb") as f:
            k = 0
            for s in pile:
                if s[3]:
                    cells = ["0" if c == "-" else "9".rjust(ord(c) - 64, "0") for c in s[2]]
                    k = put(f, f"S {s[0]} {s[1]} {','.join(cells)}", k)
        os.remove(d + "/SHEETS.DAT")
        os.rename(d + "/SHEETS.NEW", d + "/SHEETS.DAT")
        return "OK"
    if cmd == "scan":
        time.strptime("20" + a[1], "%Y%m%d%H%M")
        if len(a[1]) != 10 or (a[1] + a[2]).strip("0123456789,") or not a[2]:
            raise ValueError(a)
        t = f"S {nm(a[0])} {a[1]} {a[2]}" + " R" * len(a[3:4])
    elif cmd == "undo":
        t = "U"
    elif not -len(pile) < int(a[0]) <= len(pile):
        raise ValueError(a[0])
    elif cmd == "fix" and 0 < int(a[1]) < 1000 and a[2].upper() in list("ABCDEFGH-"):
        t = f"F {int(a[0])} {int(a[1])} {a[2].upper()}"
    elif cmd == "name":
        t = f"N {int(a[0])} {nm(a[1])}"
    elif cmd == "shred":
        t = f"X {int(a[0])}"
    else:
        raise ValueError(cmd)
    with open(d + "/SHEETS.DAT", "ab") as f:
        put(f, t, k)
    return f"SHEET {len(pile) + 1}" if cmd == "scan" else "OK"


def main(d, *a):
    os.makedirs(d, exist_ok=True)
    with open(d + "/LOCK", "a") as f:
        fcntl.flock(f, fcntl.LOCK_EX)
        return run(d, *a)


if __name__ == "__main__":
    try:
        print(main(*sys.argv[1:]))
    except (ValueError, IndexError, TypeError) as e:
        sys.exit(f"?? {e}")
