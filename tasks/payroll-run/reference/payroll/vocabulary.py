"""The kinds of word in an instruction. Each reader raises ValueError for one that is malformed."""

import re
from datetime import date, datetime
from zoneinfo import ZoneInfo

DAY = r"20\d\d-\d\d-\d\d"
OFFSET = r"(Z|[+-]\d\d:[0-5]\d)"


class Refused(Exception):
    pass


def shaped(pattern: str, word: str) -> str:
    if re.fullmatch(pattern, word, re.ASCII) is None:
        raise ValueError(word)
    return word


def name(word: str) -> str:
    return shaped(r"[\w-]{1,64}", word)


def zone(word: str) -> str:
    try:
        return ZoneInfo(word).key
    except (LookupError, OSError) as error:
        raise ValueError(word) from error


def day(word: str) -> str:
    return date.fromisoformat(shaped(DAY, word)).isoformat()


def monday(word: str) -> str:
    if date.fromisoformat(day(word)).weekday():
        raise ValueError(word)
    return word


def year(word: str) -> str:
    return shaped(r"20\d\d", word)


def clock_time(word: str) -> datetime:
    return datetime.fromisoformat(shaped(rf"{DAY}T\d\d:\d\d{OFFSET}?", word))


def entry_or_moment(word: str) -> int | datetime:
    if "T" in word:
        return datetime.fromisoformat(shaped(rf"{DAY}T\d\d:\d\d:\d\d{OFFSET}", word))
    return int(shaped(r"\d+", word))


def amount(word: str) -> int:
    whole, _, fraction = shaped(r"\d+(\.\d\d?)?", word).partition(".")
    return int(whole + fraction.ljust(2, "0"))


def wage(word: str) -> int:
    return amount(shaped(r".*[1-9].*", word))


def percent(word: str) -> int:
    """In hundredths of a percent."""
    if amount(word) > 100_00:
        raise ValueError(word)
    return amount(word)


def up_to_a_thousand(word: str) -> int:
    return int(shaped(r"0*([1-9]\d{0,2}|1000)", word))


def account(word: str) -> tuple[str, int]:
    label, shares = word.split(":")
    return name(label), up_to_a_thousand(shares)


def bookmark(word: str) -> tuple[int, int]:
    """An entry, and how many of its shifts have been shown."""
    entry, shown = shaped(r"e\d+\+\d+", word)[1:].split("+")
    return int(entry), int(shown)
