"""WALLBOARD 3, night desk.

wallboard.py FOLDER show
wallboard.py FOLDER put|take|lead TRIP NAME
wallboard.py FOLDER note TRIP TEXT
"""

import fcntl
import os
import re
import sys
from typing import Any

TAG = re.compile(r"[A-Z0-9-]{1,16}\Z")
Board = dict[str, dict[str, Any]]


class Trouble(Exception):
    pass


def foot(rows: list[bytes]) -> bytes:
    n = 0
    for row in rows:
        for c in row:
            n = (n + c) % 65521
    return b"END %d %04X" % (len(rows), n)


def load(d: str) -> Board:
    if not os.path.exists(d + "/BOARD.TXT"):
        # power cut between the two renames, see save. BAK is for people, never read it
        if not os.path.exists(d + "/BOARD.NEW"):
            raise Trouble("NO BOARD")
        os.rename(d + "/BOARD.NEW", d + "/BOARD.TXT")
    with open(d + "/BOARD.TXT", "rb") as f:
        raw = f.read()
    if b"\x1a" in raw:  # the old terminal pads the last block
        raw = raw[: raw.index(b"\x1a")]
    rows = raw.split(b"\r\n")
    if rows[-1] == b"":
        rows.pop()
    if len(rows) < 2 or rows[0] != b"WALLBOARD 3" or rows[-1] != foot(rows[1:-1]):
        raise Trouble("BOARD DAMAGED")
    b: Board = {}
    t = ""
    for row in rows[1:-1]:
        parts = row.decode("cp850").split(";", 1)
        w = parts[0].split()
        if w[0] != "+":
            t = w[0]
            b[t] = {"names": [], "lead": "", "note": parts[1] if len(parts) > 1 else ""}
        for x in w[1:]:
            if x[0] == "*":
                x = b[t]["lead"] = x[1:]
            b[t]["names"].append(x)
    return b


def save(d: str, b: Board) -> None:
    rows = []
    for t in sorted(b):
        w = [("*" if x == b[t]["lead"] else "") + x for x in b[t]["names"]]
        if w or b[t]["note"]:
            tail = ";" + b[t]["note"] if b[t]["note"] else ""
            rows.append((" ".join([t.ljust(16), *w[:4]]) + tail).encode("cp850", "replace"))
        for i in range(4, len(w), 4):
            rows.append(" ".join(["+".ljust(16), *w[i : i + 4]]).encode("cp850"))
    with open(d + "/BOARD.NEW", "wb") as f:
        f.write(b"\r\n".join([b"WALLBOARD 3", *rows, foot(rows), b""]))
    os.replace(d + "/BOARD.TXT", d + "/BOARD.BAK")
    os.rename(d + "/BOARD.NEW", d + "/BOARD.TXT")


def edit(b: Board, verb: str, t: str, x: str) -> None:
    t = t.upper()
    if not TAG.match(t):
        raise Trouble("BAD TRIP")
    card = b.setdefault(t, {"names": [], "lead": "", "note": ""})
    if verb == "note":
        card["note"] = "".join(c for c in x if c >= " ")[:60]
        return
    x = x.upper()
    if not TAG.match(x):
        raise Trouble("BAD NAME")
    if verb == "put" and x not in card["names"]:
        card["names"].append(x)
    elif verb == "take" and x in card["names"]:
        card["names"].remove(x)
    elif verb == "lead" and x in card["names"]:
        card["lead"] = x
    else:
        raise Trouble("CANNOT " + verb.upper())


def desk(d: str, *words: str) -> Board:
    with open(d + "/BOARD.LCK", "a") as lck:
        fcntl.flock(lck, fcntl.LOCK_EX)
        b = load(d)
        if words != ("show",):
            edit(b, *words)
            save(d, b)
        return b


if __name__ == "__main__":
    if len(sys.argv) != 5 and sys.argv[2:] != ["show"]:
        sys.exit(__doc__)
    try:
        for trip, card in sorted(desk(*sys.argv[1:]).items()):
            print(trip, *[x + "(L)" * (x == card["lead"]) for x in card["names"]], "|", card["note"])
    except Trouble as e:
        sys.exit(str(e))
