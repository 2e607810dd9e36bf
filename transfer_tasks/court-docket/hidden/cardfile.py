# engram-canary-0ee08769-f01f-4e38-9534-5dbecfcadfbf
"""CARDFILE 3.1, the annex counter.

cardfile.py FOLDER add CASE "MM/DD/YY HH:MM" TITLE
cardfile.py FOLDER title NUMBER TITLE
cardfile.py FOLDER time NUMBER "MM/DD/YY HH:MM"
cardfile.py FOLDER void NUMBER
cardfile.py FOLDER restore NUMBER
cardfile.py FOLDER pack
cardfile.py FOLDER list
"""

import fcntl
import os
import re
import sys
from datetime import datetime

Rows = dict[tuple[int, str], tuple[int, str]]


def punch(serial: int, card: int, slot: str, text: str) -> bytes:
    body = b"%06d%05d%s%s" % (serial, card, slot.encode(), text.encode("cp437", "replace")[:60])
    return body + b"*%02X\r\n" % (sum(body) % 251)


def load(path: str) -> tuple[Rows, int]:
    if not os.path.exists(path) and os.path.exists(path + ".NEW"):
        os.rename(path + ".NEW", path)  # the lights went out in a pack
    with open(path, "ab+") as f:
        f.seek(0)
        raw = f.read()
    whole = raw.split(b"\x1a")[0]  # the DOS machine padded its files
    whole = whole[: whole.rfind(b"\n") + 1]
    rows: Rows = {}
    for line in whole.split(b"\n"):
        m = re.fullmatch(rb"((\d{6})(\d{5})([CWTX])(.*))\*([0-9A-F]{2})\r?", line)
        if m and sum(m[1]) % 251 == int(m[6], 16):
            key = int(m[3]), m[4].decode()
            if int(m[2]) >= rows.get(key, (0, ""))[0]:  # 2.x sorted the file now and then
                rows[key] = int(m[2]), m[5].decode("cp437")
    return rows, len(whole)


def when(text: str) -> datetime:
    year = int(text[4:6])
    year += 1900 if year >= 90 else 2000
    return datetime(year, int(text[:2]), int(text[2:4]), int(text[6:8]), int(text[8:10]))


def typed_time(text: str) -> str:
    if not re.fullmatch(r"\d\d/\d\d/\d\d \d\d:\d\d", text, re.ASCII):
        raise ValueError(text)
    digits = re.sub(r"\D", "", text)
    when(digits)
    return digits


def typed_title(text: str) -> str:
    if not text or min(text) < " ":
        raise ValueError(text)
    return text


def work(path: str, verb: str, args: tuple[str, ...]) -> str:
    rows, end = load(path)
    numbers = sorted({card for card, _ in rows})
    cards = [n for n in numbers if all((n, slot) in rows for slot in "CWTX")]
    if verb == "list":
        out = []
        for n in cards:
            case, time, title, void = (rows[n, slot][1] for slot in "CWTX")
            out.append(f"{n}\t{case}\t{when(time):%Y-%m-%d %H:%M}\t{'VOID' if void == 'Y' else '-'}\t{title}")
        return "\n".join(out)
    if verb == "pack":
        with open(path + ".NEW", "wb") as f:
            f.writelines(punch(serial, *key, text) for key, (serial, text) in sorted(rows.items()))
        os.replace(path, path + ".BAK")
        os.rename(path + ".NEW", path)
        return "packed"
    if verb == "add":
        if not re.fullmatch(r"[A-Za-z][A-Za-z0-9-]{0,19}", args[0]):
            raise ValueError(args[0])
        card = max(numbers, default=0) + 1
        new = {"C": args[0].upper(), "W": typed_time(args[1]), "T": typed_title(args[2]), "X": "N"}
    else:
        card = int(args[0])
        if card not in cards:
            raise ValueError(card)
        if verb == "title":
            new = {"T": typed_title(args[1])}
        elif verb == "time":
            new = {"W": typed_time(args[1])}
        else:
            new = {"X": {"void": "Y", "restore": "N"}[verb]}
    last = max((serial for serial, _ in rows.values()), default=0)
    with open(path, "ab") as f:
        f.truncate(end)
        for serial, (slot, text) in enumerate(new.items(), last + 1):
            f.write(punch(serial, card, slot, text))
            f.flush()
    return str(card)


def run(folder: str, verb: str, *args: str) -> str:
    with open(os.path.join(folder, "CARDS.LCK"), "a") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return "busy"
        try:
            return work(os.path.join(folder, "CARDS"), verb, args)
        except (ValueError, LookupError):
            return "what?"


if __name__ == "__main__":
    print(run(*sys.argv[1:]))
