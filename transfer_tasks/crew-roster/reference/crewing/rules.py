# engram-canary-b7b6d2c5-1928-4202-9105-f96935353c44
"""The rules that one duty can break, given the duties that led up to it."""

from bisect import bisect_left
from itertools import pairwise

from crewing.clocks import DAY, HOUR, MINUTE, local_nights, shown_until
from crewing.draft import BRIEFING, CONNECTION, DEBRIEFING, Draft, planned_gap, rest_owed
from crewing.drift import Seconds, later
from crewing.ground import Body, Leg

TIMETABLE_RULES = ("connection", "place", "rest")
RULES = (*TIMETABLE_RULES, "length", "month", "recovery", "week")
WEEK = 7 * DAY
MONTH = 28 * DAY
DAYTIME = (6 * HOUR, 18 * HOUR)
NIGHTS_TO_ADJUST = 3
# Legs beyond so many lower a duty's limit no further.
FULL_DUTY = 6


class Duty:
    def __init__(self, draft: Draft, legs: list[Leg]) -> None:
        self.legs = legs
        self.arrivals = [draft.arrives(leg) for leg in legs]
        self.report = draft.departs(legs[0]) - BRIEFING
        self.release = self.arrivals[-1] + DEBRIEFING
        self.rest_zone = legs[-1].destination.zone


def body_after(body: Body, earlier: Duty, duty: Duty) -> Body:
    """The body clock once the rest between two duties is over."""
    zone = earlier.rest_zone
    if zone == body.zone:
        return Body(zone, zone, 0)
    nights = body.nights if zone == body.stay else 0
    nights += local_nights(zone, earlier.release, duty.report, NIGHTS_TO_ADJUST - nights)
    return Body(zone, zone, 0) if nights == NIGHTS_TO_ADJUST else Body(body.zone, zone, nights)


def daytime_limit(legs: int) -> int:
    return 13 * HOUR - max(min(legs, FULL_DUTY) - 2, 0) * 30 * MINUTE


def longest_allowed(duty: Duty, body_zone: str) -> int:
    return daytime_limit(len(duty.legs)) - (0 if shown_until(body_zone, DAYTIME, duty.report) else 2 * HOUR)


def is_unsound(legs: list[Leg], broken: tuple[str, ...]) -> bool:
    """A late start can hide a duty that is filed too long from the rule `length`."""
    filed = legs[-1].planned + legs[-1].block + DEBRIEFING - (legs[0].planned - BRIEFING)
    return filed > daytime_limit(len(legs)) or any(rule in TIMETABLE_RULES for rule in broken)


class Tally:
    """Spans of work in order, with their running total."""

    def __init__(self, window: int, allowed: int) -> None:
        self._window = window
        self._allowed = allowed
        self._ends: list[Seconds] = []
        self._totals: list[Seconds] = []

    def add(self, end: Seconds, length: Seconds) -> None:
        self._ends.append(end)
        self._totals.append(self._totals[-1] + length if self._totals else length)

    def overfull(self, back: int) -> bool:
        """Whether the window that ends with a span holds too much; `back` is 1 for the latest span.

        It does if the newest second that is one too many still lies inside it.
        """
        excess = self._totals[-back] - self._allowed
        if excess <= 0:
            return False
        span = bisect_left(self._totals, excess)
        return self._ends[span] - (self._totals[span] - excess) > self._ends[-back] - self._window


class Logbook:
    """Consecutive duties of one member. It must begin a month before the first that is judged."""

    def __init__(self) -> None:
        self.duties: list[Duty] = []
        self._on_duty = Tally(WEEK, 60 * HOUR)
        self._flown = Tally(MONTH, 100 * HOUR)

    def add(self, duty: Duty) -> None:
        self.duties.append(duty)
        self._on_duty.add(duty.release, duty.release - duty.report)
        for leg, arrival in zip(duty.legs, duty.arrivals, strict=True):
            self._flown.add(arrival, leg.block)

    def broken_by_latest(self, body_zone: str) -> tuple[str, ...]:
        duty = self.duties[-1]
        earlier = self.duties[-2].legs if len(self.duties) > 1 else []
        verdicts = {
            "connection": any(planned_gap(*pair) < CONNECTION for pair in pairwise(duty.legs)),
            "length": duty.release - duty.report > longest_allowed(duty, body_zone),
            "month": any(self._flown.overfull(back + 1) for back in range(len(duty.legs))),
            "place": any(a.destination.id != b.origin.id for a, b in pairwise(earlier[-1:] + duty.legs)),
            "recovery": not self._recovered(),
            "rest": bool(earlier) and _planned_rest_is_short(earlier, duty.legs[0]),
            "week": self._on_duty.overfull(1),
        }
        return tuple(rule for rule, broken in verdicts.items() if broken)

    def _recovered(self) -> bool:
        since = self.duties[-1].release - WEEK
        for place in range(len(self.duties) - 1, -1, -1):
            duty = self.duties[place]
            if duty.report - since < 36 * HOUR:
                return False
            if place == 0:
                zone, start = duty.legs[0].origin.zone, since
            else:
                earlier = self.duties[place - 1]
                if duty.report - earlier.release < 36 * HOUR:
                    continue
                zone, start = earlier.rest_zone, later(earlier.release, since)
            if local_nights(zone, start, duty.report, 2) == 2:
                return True
        return False


def _planned_rest_is_short(earlier: list[Leg], opener: Leg) -> bool:
    release = earlier[-1].planned + earlier[-1].block + DEBRIEFING
    length = release - (earlier[0].planned - BRIEFING)
    return opener.planned - BRIEFING - release < rest_owed(length)
