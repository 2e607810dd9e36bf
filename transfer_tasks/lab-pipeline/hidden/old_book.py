# engram-canary-cae06732-795b-4892-9c95-19b37ab162a3
"""Bench book, extraction room.

benchbook.py FOLDER INITIALS WORD...    write a line
benchbook.py FOLDER sheet               what is in everything
benchbook.py FOLDER close               start a new volume
"""

import calendar
import fcntl
import os
import re
import sys
import time

VERBS = ("IN", "ADD", "MOVE", "RINSE", "DITTO", "OOPS", "SIGN", "CALL", "TIP")


def mark(text):
    return f"{sum(text.encode('latin-1')) % 251:02X}"


def ruled(text):
    return f"{text} #{mark(text)}\n".encode("latin-1")


def lines(folder):
    with open(os.path.join(folder, "book.log"), "rb") as book:
        for raw in book.read().decode("latin-1").split("\n"):
            text, _, check = raw.rstrip().rpartition(" #")
            if check == mark(text):
                yield text.upper().split(";")[0].split()


def amount(word):
    number = re.fullmatch(r"(\d+(?:[.,]\d+)?)(ML|UL)?", word)
    if not number:
        raise ValueError(word)
    size = float(number[1].replace(",", "."))
    # the 2019 pipettes only showed millilitres, and people still leave the unit off
    if number[2] == "ML" or (not number[2] and size < 1):
        size *= 1000
    return round(size)


def places(word, nick):
    word = nick.get(word, word)
    box = re.fullmatch(r"(.+)[:/]([A-P])(\d+)(?:-([A-P])(\d+))?", word)
    if not box:
        return [word]
    top, left = ord(box[2]), int(box[3])
    bottom, right = (ord(box[4]), int(box[5])) if box[4] else (top, left)
    way = 1 if right >= left else -1
    plate = nick.get(box[1], box[1])
    return [f"{plate}:{chr(r)}{c}" for c in range(left, right + way, way) for r in range(top, bottom + 1)]


def load(folder):
    volume, have, steps = 1, {}, []
    nick, tips, last, signed = {}, {}, {}, 0
    for w in lines(folder):
        try:
            if w[0] == "VOLUME":
                volume = int(w[1])
                continue
            if w[0] == "FORWARD":
                have[w[1]] = [int(w[2]), set(w[3:])]
                continue
            when = calendar.timegm(time.strptime(w[0], "%y%m%d-%H%M"))
            who, w = w[1][:2], w[2:]
            if w[-1].startswith("~"):
                when -= 60 * int(w.pop()[1:])
            if w[0] == "DITTO":
                w = [*last[who][:-1], w[1]]
            if w[0] == "CALL":
                nick[w[1]] = nick.get(w[2], w[2])
            elif w[0] == "TIP":
                tips[who] = w[1] if len(w) > 1 else None
            elif w[0] == "SIGN":
                signed = len(steps)
            elif w[0] == "OOPS":
                del steps[[n for n in range(signed, len(steps)) if steps[n][1] == who][-1]]
            elif w[0] == "RINSE":
                what = [tips[who]] if w[1] == "TIP" else places(w[1], nick)
                if what != [None]:
                    steps.append((when, who, "RINSE", 0, None, what, None))
            elif w[0] in ("IN", "ADD"):
                steps.append((when, who, w[0], amount(w[1]), w[2], places(w[3], nick), None))
                last[who] = w[:4]
            elif w[0] == "MOVE":
                size = None if w[1] == "ALL" else amount(w[1])
                steps.append((when, who, "MOVE", size, places(w[2], nick), places(w[3], nick), tips.get(who)))
                last[who] = w[:4]
                if size is None:
                    tips[who] = None  # it goes in the bin with the empty tube
        except (ValueError, LookupError):
            pass
    for _, _, verb, size, what, where, _tip in sorted(steps, key=lambda step: step[0]):
        if verb == "MOVE":
            if len(what) == 1:
                what = what * len(where)
            elif len(where) == 1:
                where = where * len(what)
            for a, b in zip(what, where, strict=False):
                if a != b:
                    a, b = have.setdefault(a, [0, set()]), have.setdefault(b, [0, set()])
                    moved = a[0] if size is None else size
                    a[0] = max(0, a[0] - moved)
                    b[0] += moved
                    b[1] |= a[1]
            continue
        for b in where:
            if verb == "RINSE":
                have.pop(b, None)
            else:
                b = have.setdefault(b, [0, set()])
                b[0] += size
                b[1].add(("S=" if verb == "IN" else "L=") + what)
    return volume, have


def sheet(have):
    return [" ".join([name, str(size), *sorted(tags)]) for name, (size, tags) in sorted(have.items())]


def close(folder):
    volume, have = load(folder)
    log, new, old = (os.path.join(folder, f"book.{end}") for end in ("log", "new", volume))
    with open(new, "wb") as book:
        book.writelines(
            ruled(text) for text in [f"volume {volume + 1}", *("forward " + s for s in sheet(have))]
        )
    with open(log, "rb") as book, open(old, "wb") as copy:
        copy.write(book.read())
    os.replace(new, log)


def main(folder, *words):
    os.makedirs(folder, exist_ok=True)
    with open(os.path.join(folder, "lock"), "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if words == ("sheet",):
            print("\n".join(sheet(load(folder)[1])))
        elif words == ("close",):
            close(folder)
        elif len(words) > 1 and words[1].upper() in VERBS:
            stamp = os.environ.get("BOOK_TIME") or time.strftime("%y%m%d-%H%M", time.gmtime())
            with open(os.path.join(folder, "book.log"), "ab") as book:
                book.write(ruled(" ".join([stamp, *words])))
        else:
            sys.exit(__doc__)


if __name__ == "__main__":
    main(*sys.argv[1:])
