"""What the peers tell us. Anything malformed raises Invalid."""

import re
from datetime import datetime
from typing import NamedTuple

INSTANT = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)")


class Invalid(ValueError):
    pass


class Event(NamedTuple):
    change: int
    seq: int
    at: float
    type: str
    head: str | None


class Report(NamedTuple):
    ref: str
    job: str
    attempt: int
    status: str


def counting(value: object, most: int = 10**9) -> int:
    if type(value) is int and 1 <= value <= most:
        return value
    raise Invalid(value)


def wording(value: object) -> str:
    if isinstance(value, str) and value:
        return value
    raise Invalid(value)


def instant(text: str) -> float:
    if not INSTANT.fullmatch(text):
        raise Invalid(text)
    try:
        return datetime.fromisoformat(text).timestamp()
    except ValueError as error:
        raise Invalid(text) from error


def event_from(message: object) -> Event:
    match message:
        case {"change": change, "seq": seq, "at": str(at), "type": "push", "head": head}:
            return Event(counting(change), counting(seq), instant(at.upper()), "push", wording(head))
        case {"change": change, "seq": seq, "at": str(at), "type": "approve" | "withdraw" | "close" as kind}:
            return Event(counting(change), counting(seq), instant(at.upper()), kind, None)
    raise Invalid(message)


def report_from(message: object) -> Report:
    match message:
        case {
            "ref": ref,
            "job": job,
            "attempt": attempt,
            "status": "running" | "passed" | "failed" as status,
        }:
            return Report(wording(ref), wording(job), counting(attempt), status)
    raise Invalid(message)
