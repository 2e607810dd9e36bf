"""BayMaster 2: runs the sockets of one bay.  oldbox.py FOLDER [TICKS]

The bay's timer starts one run after another, never two at once. LEVEL stands for the
power stage: it is wired to the sockets, and on a real box nothing else can read it.
"""

import os
import sys

WIDE_OPEN = 320  # tenths of an amp, on each phase of the bay
USUAL_RAMP = 100
PAGE = 8


def slurp(folder, name):
    try:
        with open(os.path.join(folder, name), "rb") as source:
            return source.read().decode("latin-1")
    except OSError:
        return ""


def check_digits(text):
    return format(sum(ord(letter) for letter in text) % 251, "02X")


def settings(folder):
    found = {"LIMIT": WIDE_OPEN, "RAMP": USUAL_RAMP}
    for raw in slurp(folder, "BUDGET.CFG").split("\n"):
        entry = raw.strip().upper()
        if entry == "END":
            return min(found["LIMIT"], WIDE_OPEN), max(found["RAMP"], 1)
        text, _, check = entry.partition("*")
        word, _, figure = text.partition("=")
        if word in found and figure.isascii() and figure.isdigit() and check == check_digits(text):
            found[word] = int(figure)
    # Customers complained of cars that were flat in the morning after a bad upload.
    return WIDE_OPEN, USUAL_RAMP


def remembered(folder):
    rows = (slurp(folder, "RUN.OLD") + slurp(folder, "RUN.LOG")).split("\n")[:-1]
    if not rows:
        return 0, 0
    count, level = rows[-1].split()
    return int(count, 16), int(level)


def jot(folder, text):
    with open(os.path.join(folder, "RUN.LOG"), "ab") as log:
        log.write(text.encode())


def tick(folder):
    """Yields wherever the box goes off to serve its display, which can take any time."""
    count, level = remembered(folder)
    limit, ramp = settings(folder)
    yield "read"
    level = max(limit, level - ramp)  # contactors weld if they are dropped too fast
    with open(os.path.join(folder, "LEVEL"), "w") as stage:
        stage.write(str(level))
    yield "driven"
    if slurp(folder, "RUN.LOG").count("\n") >= PAGE:
        os.replace(os.path.join(folder, "RUN.LOG"), os.path.join(folder, "RUN.OLD"))
        yield "turned"
    row = f"{count + 1:X} {level:03d}\r\n"
    jot(folder, row[:-3])
    yield "jotting"
    jot(folder, row[-3:])


if __name__ == "__main__":
    for _ in range(int(sys.argv[2]) if sys.argv[2:] else 1):
        for _ in tick(sys.argv[1]):
            pass
