"""The wire: checks each request, and shapes its answer."""

import json
import re
from datetime import date, time
from itertools import pairwise
from threading import Lock
from typing import Any
from zoneinfo import ZoneInfo

import plumbing
from rollup import almanac
from rollup.archive import Archive, Series
from rollup.figures import QUARTER, TIMES, VALUES, Entry, Figures
from rollup.frostlog import Card

Message = dict[str, Any]
COUNTS = range(1, 2001)
NAME = r"[a-z0-9._-]{1,80}"


class Declined(Exception):
    """Carries the error word."""


def within(allowed: range, given: object) -> int:
    if type(given) is int and given in allowed:
        return given
    raise Declined("invalid")


def shaped(pattern: str, given: object) -> str:
    if isinstance(given, str) and re.fullmatch(pattern, given, re.ASCII):
        return given
    raise Declined("invalid")


def zone_of(ask: Message) -> ZoneInfo:
    try:
        return ZoneInfo(shaped(r"[\w/+-]{1,80}", ask.get("zone")))
    except (LookupError, ValueError, OSError):
        raise Declined("invalid") from None


def entry_of(given: object) -> Entry:
    match given:
        case [moment, None, rev]:
            return Entry(within(TIMES, moment), None, within(range(1, 10**6 + 1), rev))
        case [moment, value, rev]:
            return Entry(within(TIMES, moment), within(VALUES, value), within(range(10**6 + 1), rev))
        case [moment, value]:
            return Entry(within(TIMES, moment), within(VALUES, value))
    raise Declined("invalid")


class Desk:
    def __init__(self, archive: Archive) -> None:
        self._archive = archive
        self._turn = Lock()
        self._now = 0

    def respond(self, request: str) -> str:
        verb, _, text = request.partition(" ")
        try:
            ask = json.loads(text)
        except (ValueError, RecursionError):
            ask = None
        action = getattr(self, f"on_{verb}", None)
        if action is None or not isinstance(ask, dict):
            return json.dumps({"error": "invalid"})
        try:
            with self._turn, self._archive.sql:
                self._now = int(plumbing.now().timestamp())
                return json.dumps(action(ask))
        except Declined as word:
            return json.dumps({"error": str(word)})

    def on_names(self, ask: Message) -> Message:
        return {"series": self._archive.names()}

    def on_put(self, ask: Message) -> Message:
        samples = ask.get("samples")
        if not isinstance(samples, list) or not 1 <= len(samples) <= 5000:
            raise Declined("invalid")
        return self._archive.absorb(shaped(NAME, ask.get("series")), map(entry_of, samples), self._now)

    def on_load(self, ask: Message) -> Message:
        name, card = shaped(NAME, ask.get("series")), Card(zone_of(ask))
        try:
            with open(shaped(r"[^\0]+", ask.get("path")), "rb") as stream:
                tally = self._archive.absorb(name, card.entries(stream), self._now)
        except OSError:
            raise Declined("no-file") from None
        return {**tally, "blank": card.blank, "bad": card.bad, "bad_lines": card.bad_lines}

    def on_read(self, ask: Message) -> Message:
        start, step = within(TIMES, ask.get("from")), within(range(1, 31_622_401), ask.get("step"))
        edges = [start + step * place for place in range(within(COUNTS, ask.get("count")) + 1)]
        return {"windows": self._windows(self._series(ask), edges)}

    def on_calendar(self, ask: Message) -> Message:
        zone, unit = zone_of(ask), shaped("day|week|month", ask.get("unit"))
        opens = time.fromisoformat(shaped(r"([01]\d|2[0-3]):(00|15|30|45)", ask.get("opens", "00:00")))
        try:
            holding = date.fromisoformat(shaped(r"20(?!00)\d\d-\d\d-\d\d", ask.get("date")))
        except ValueError:
            raise Declined("invalid") from None
        days = almanac.first_days(unit, holding, within(COUNTS, ask.get("count")) + 1)
        windows = self._windows(self._series(ask), [almanac.opening(day, opens, zone) for day in days])
        return {"windows": [window | {"date": str(day)} for window, day in zip(windows, days, strict=False)]}

    def on_keep(self, ask: Message) -> Message:
        raw = within(range(10**9 + 1), ask.get("raw"))
        total = within(range(raw, 10**9 + 1), ask["total"]) if "total" in ask else None
        self._archive.set_policy(self._series(ask), raw, total)
        return {}

    def on_sweep(self, ask: Message) -> Message:
        seal, floor = self._archive.thin(self._series(ask), self._now)
        return {"seal": seal, "floor": floor}

    def _series(self, ask: Message) -> Series:
        if series := self._archive.find(shaped(NAME, ask.get("series"))):
            return series
        raise Declined("no-series")

    def _windows(self, series: Series, edges: list[int]) -> list[Message]:
        if any(edge < series.seal and edge % QUARTER for edge in edges):
            raise Declined("too-fine")
        windows = []
        for (start, end), figures in zip(pairwise(edges), self._archive.between(series, edges), strict=True):
            if start < series.floor or end <= series.floor:
                state, figures = "gone", Figures()
            elif end <= series.seal:
                state = "final"
            else:
                state = "future" if self._now < start else "running" if self._now < end else "closed"
            windows.append({"start": start, "end": end, "state": state, **figures._asdict()})
        return windows
