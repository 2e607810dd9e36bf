"""KEY PANEL, REV C. Runs on the mimic board's own computer.

panel.py DIR pull ROUTE [ROUTE ...]     keys pressed together
panel.py DIR back ROUTE
panel.py DIR look                       print and clear what the box has said
"""

import fcntl
import os
import sys

SLOTS = [f"K{n:02d}" for n in range(1, 25)]


def slurp(path):
    try:
        with open(path, "rb") as f:
            return f.read().decode("latin-1")
    except FileNotFoundError:
        return None


def press(folder, verb, names):
    turn, free = 0, None
    for slot in SLOTS:
        stem = os.path.join(folder, slot)
        req = slurp(stem + ".REQ")
        if req is not None and not req.endswith("\r\n"):
            os.remove(stem + ".REQ")  # power went while writing
            req = None
        if req is not None:
            turn = max(turn, int(req.split()[0]))
        elif free is None and not os.path.exists(stem + ".ANS"):
            free = stem
    if free is None:
        return ["BUZZ"]
    with open(free + ".REQ", "xb", buffering=0) as f:
        f.write(f"{turn + 1} {verb} ".encode())
        for n, name in enumerate(names):
            f.write((("," if n else "") + name.upper()).encode())
        f.write(b"\r\n")
    return []


def look(folder):
    said = []
    for slot in SLOTS:
        stem = os.path.join(folder, slot)
        ans = slurp(stem + ".ANS")
        if ans is None:
            continue
        req = slurp(stem + ".REQ")
        if req is not None:
            good = ans == "OK\r\n" or (ans.startswith("NO ") and ans.endswith("\r\n"))
            turn, keys = req.strip().split(" ", 1)
            said.append((int(turn), keys + ": " + (ans.strip() if good else "GARBLED")))
            os.remove(stem + ".REQ")
        os.remove(stem + ".ANS")
    return [text for _, text in sorted(said)]


def run(folder, verb, *names):
    os.makedirs(folder, exist_ok=True)
    with open(os.path.join(folder, "PANEL.LCK"), "a") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # two operators, one board
        if verb == "look":
            return look(folder)
        if (verb == "pull" and names) or (verb == "back" and len(names) == 1):
            return press(folder, verb.upper(), names)
        return ["BUZZ"]


if __name__ == "__main__":
    for text in run(*sys.argv[1:]):
        print(text)
