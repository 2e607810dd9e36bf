# engram-canary-2226475b-49ae-4a31-bfe3-36c2779d5fb8
"""The records of the sign-up sheet, with the meaning that signup.py gives them."""

from dataclasses import dataclass, field
from datetime import UTC, date, datetime

from dome.slots import SLOT, Span, slots_touched

QUEUE = "queue"
EVERY_INSTRUMENT = "dome"
PENCIL_SECONDS = 48 * 3600
DAY = 86400
EPOCH = date(1970, 1, 1).toordinal()


def short_name(name: str) -> str:
    return name.lower()[:8]


def day_number(yymmdd: str) -> int:
    return date(2000 + int(yymmdd[:2]), int(yymmdd[2:4]), int(yymmdd[4:])).toordinal() - EPOCH


def _seconds_into(hhmm: str) -> int:
    """From the midnight that begins the evening's date."""
    seconds = int(hhmm[:2]) * 3600 + int(hhmm[2:]) * 60
    return seconds + DAY if seconds < DAY // 2 else seconds


@dataclass
class Signature:
    instrument: str
    day: int
    starts: str
    ends: str
    weeks: int
    who: str
    fades: int | None = None  # for one in pencil
    skipped: set[int] = field(default_factory=set)

    def spans(self, offset: int) -> list[Span]:
        starts, ends = _seconds_into(self.starts), _seconds_into(self.ends)
        if ends <= starts:
            ends += DAY
        days = [day for day in range(self.day, self.day + 7 * self.weeks, 7) if day not in self.skipped]
        return [slots_touched((day * DAY + starts - offset, day * DAY + ends - offset)) for day in days]


def read_signature(verb: str, words: list[str]) -> Signature:
    """From the words that follow the reference number."""
    if verb == "res":
        day, month, year = words[1].split(".")
        return Signature(words[0], day_number(year + month + day), "1800", "0600", 1, words[2])
    instrument, night, starts, ends, weeks, who = words[:6]
    fades = int(words[6]) * 60 + PENCIL_SECONDS if verb == "pencil" else None
    return Signature(instrument, day_number(night), starts, ends, int(weeks), who, fades)


def queue_record(reference: int, instrument: str, slot: int, offset: int) -> str:
    starts, ends = (datetime.fromtimestamp(edge * SLOT + offset, UTC) for edge in (slot, slot + 1))
    evening = datetime.fromtimestamp(slot * SLOT + offset - DAY // 2, UTC)
    return (
        f"\nbook {reference} {short_name(instrument)} {evening:%y%m%d} {starts:%H%M} {ends:%H%M} 1 {QUEUE} ;"
    )
