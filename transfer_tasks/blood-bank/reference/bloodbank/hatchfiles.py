# engram-canary-6e4d01f8-9e0e-4877-8c81-757d2d9410f8
"""The old program's cards and books."""

import time
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from bloodbank.fields import GROUPS


class Card(NamedTuple):
    donor: str
    group: str
    ml: int
    drawn: int
    taken_in: int
    expires: int  # the card names the last good minute, which starts 60 seconds before this


class Entry(NamedTuple):
    at: int
    bag: str
    patient: str
    card: Card


def _instant(text: str) -> int:
    calendar_day, _, time_of_day = text.partition(" ")
    day, month, year = (int(part) for part in calendar_day.replace("/", ".").split("."))
    hour, minute = (int(part) for part in time_of_day.split(":")) if time_of_day else (23, 59)
    return int(datetime(year + 2000 * (year < 100), month, day, hour, minute, tzinfo=UTC).timestamp())


def _millilitres(text: str) -> int:
    if "," not in text:
        return int(text)
    whole, thousandths = text.split(",", 1)
    return 1000 * int(whole) + int(thousandths.ljust(3, "0"))


def load_card(path: Path) -> Card | None:
    try:
        lines = (line.partition(";")[0] for line in path.read_bytes().decode("latin-1").split("\n"))
        pairs = (line.split("=", 1) for line in lines if "=" in line)
        values = {key.strip().upper(): value.strip() for key, value in pairs}
        group = values["GROUP"].upper()
        for spelling, meaning in ((" ", ""), ("POS", "+"), ("NEG", "-"), ("0", "O")):
            group = group.replace(spelling, meaning)
        drawn = _instant(values["DRAWN"])
        taken_in = _instant(values["IN"]) if "IN" in values else drawn
        expires = _instant(values["GOOD"]) + 60
        card = Card(values["DONOR"], group, _millilitres(values["VOL"]), drawn, taken_in, expires)
    except (OSError, KeyError, ValueError):
        return None
    return card if group in GROUPS else None


def card_text(card: Card) -> str:
    dates = {"DRAWN": card.drawn, "IN": card.taken_in, "GOOD": card.expires - 60}
    lines = [f"DONOR={card.donor}", f"GROUP={card.group}", f"VOL={card.ml}"]
    lines += [time.strftime(f"{key}=%d.%m.%Y %H:%M", time.gmtime(date)) for key, date in dates.items()]
    return "\r\n".join([*lines, ""])


def _entry(line: bytes) -> Entry | None:
    *fields, seal = line.rstrip(b"\r").split(b"|")
    checksum = sum((index + 1) * byte for index, byte in enumerate(b"|".join(fields))) % 9973
    if len(fields) != 9 or seal != b"%04d" % checksum:
        return None
    at, bag, patient, donor, group, ml, drawn, taken_in, good = (field.decode() for field in fields)
    return Entry(
        int(at), bag, patient, Card(donor, group, int(ml), int(drawn), int(taken_in), int(good) + 60)
    )


def read_book(path: Path, offset: int) -> tuple[list[Entry], int]:
    """The entries from an offset on, and where to go on from. An unfinished line is read again."""
    with path.open("rb") as book:
        book.seek(offset)
        text = book.read()
    entries = [entry for line in text.split(b"\n") if (entry := _entry(line))]
    return entries, offset + text.rfind(b"\n") + 1
