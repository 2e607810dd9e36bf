"""HATCH 2.3, casualty night issue.

oldhatch.py FOLDER receive BAG DONOR GROUP ML DRAWN GOOD    (dates as 31.12.2029 23:59)
oldhatch.py FOLDER issue PATIENT GROUP
oldhatch.py FOLDER list GROUP
oldhatch.py FOLDER newbook
"""

import calendar
import os
import sys
import time
from datetime import datetime
from pathlib import Path
from typing import Any

Card = dict[str, Any]


def clock() -> int:
    if "CLOCK_FILE" in os.environ:
        return int(datetime.fromisoformat(Path(os.environ["CLOCK_FILE"]).read_text().strip()).timestamp())
    return int(time.time())


def date(text: str) -> int:
    day, _, hour = text.partition(" ")
    d, m, y = map(int, day.replace("/", ".").split("."))
    h, n = map(int, (hour or "23:59").split(":"))
    return calendar.timegm(datetime(y + 2000 if y < 100 else y, m, d, h, n).timetuple())


def blood_group(text: str) -> str:
    text = text.upper().replace(" ", "").replace("POS", "+").replace("NEG", "-").replace("0", "O")
    if text[:-1] not in ("O", "A", "B", "AB") or text[-1] not in "+-":
        raise ValueError(text)
    return text


def read_card(path: Path) -> Card | None:
    try:
        said = {}
        for line in path.read_bytes().decode("latin-1").split("\n"):
            key, sign, value = line.split(";")[0].partition("=")
            if sign:
                said[key.strip().upper()] = value.strip()
        volume = said["VOL"]  # version 1 wrote litres, with a comma
        litres, comma, rest = volume.partition(",")
        return {
            "bag": path.stem,
            "donor": said["DONOR"],
            "group": blood_group(said["GROUP"]),
            "ml": int(litres) * 1000 + int(rest.ljust(3, "0")) if comma else int(volume),
            "drawn": date(said["DRAWN"]),
            "in": date(said.get("IN", said["DRAWN"])),
            "good": date(said["GOOD"]),
        }
    except (OSError, KeyError, ValueError):
        return None


def will_do(card: Card | None, group: str, now: int) -> bool:
    if card is None or now // 60 > card["good"] // 60:
        return False
    return all(mark in group for mark in card["group"] if mark in "AB+")


def offers(folder: Path, group: str, now: int) -> list[str]:
    cards = [read_card(path) for path in (folder / "shelf").glob("*.bag")]
    return [bag for _, bag in sorted((c["good"], c["bag"]) for c in cards if c and will_do(c, group, now))]


def books(folder: Path) -> list[Path]:
    return sorted(folder.glob("book-*.txt"), key=lambda path: int(path.stem[5:]))


def seal(text: bytes) -> bytes:
    return b"%04d" % (sum(place * byte for place, byte in enumerate(text, 1)) % 9973)


def issued(folder: Path) -> set[str]:
    bags = set()
    for book in books(folder):
        for line in book.read_bytes().split(b"\n"):
            text, _, mark = line.rstrip(b"\r").rpartition(b"|")
            if text.count(b"|") == 8 and mark == seal(text):
                bags.add(text.split(b"|")[1].decode())
    return bags


def book_line(card: Card, patient: str, now: int) -> bytes:
    details = [card[key] for key in ("donor", "group", "ml", "drawn", "in", "good")]
    text = "|".join(map(str, [now, card["bag"], patient, *details])).encode()
    return text + b"|" + seal(text) + b"\r\n"


def write_up(folder: Path, line: bytes) -> None:
    book = books(folder)[-1]
    torn = book.read_bytes()[-1:] not in (b"", b"\n")
    with book.open("ab") as pages:
        pages.write(b"\r\n" * torn + line)


def take_in_hand(folder: Path, bag: str) -> Card | None:
    try:
        (folder / "shelf" / f"{bag}.bag").rename(folder / "hand" / f"{bag}.bag")
    except FileNotFoundError:
        return None
    return read_card(folder / "hand" / f"{bag}.bag")


def clear_hand(folder: Path) -> None:
    for path in list((folder / "hand").glob("*.bag")):
        if path.stem in issued(folder):
            path.unlink()
        else:
            path.rename(folder / "shelf" / path.name)


def start(folder: Path) -> None:
    for part in ("shelf", "hand"):
        (folder / part).mkdir(parents=True, exist_ok=True)
    if not books(folder):
        (folder / "book-1.txt").touch()
    clear_hand(folder)


def issue(folder: Path, patient: str, group: str, now: int) -> str | None:
    for bag in offers(folder, group, now):
        card = take_in_hand(folder, bag)
        if card and will_do(card, group, now):
            write_up(folder, book_line(card, patient, now))
            clear_hand(folder)
            return bag
        clear_hand(folder)
    return None


def receive(folder: Path, now: int, bag: str, *details: str) -> None:
    taken_in = time.strftime("%d.%m.%Y %H:%M", time.gmtime(now))
    pairs = zip(("DONOR", "GROUP", "VOL", "DRAWN", "GOOD", "IN"), (*details, taken_in), strict=True)
    draft = folder / "shelf" / f"{bag}.tmp"
    draft.write_bytes("".join(f"{key}={value}\r\n" for key, value in pairs).encode("latin-1"))
    draft.rename(draft.with_suffix(".bag"))


def new_book(folder: Path) -> None:
    (folder / f"book-{int(books(folder)[-1].stem[5:]) + 1}.txt").touch()


if __name__ == "__main__":
    home, verb, words = Path(sys.argv[1]), sys.argv[2], sys.argv[3:]
    start(home)
    if verb == "receive":
        receive(home, clock(), *words)
    elif verb == "issue":
        print(issue(home, words[0], blood_group(words[1]), clock()) or "NONE - RING THE LAB")
    elif verb == "list":
        print(*offers(home, blood_group(words[0]), clock()), sep="\n")
    elif verb == "newbook":
        new_book(home)
