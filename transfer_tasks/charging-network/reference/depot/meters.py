# engram-canary-400fca66-9ae1-477c-9a20-173fe6bd918d
"""Energy and its worth, by session. Each stretch between two samples remembers what it gave to whom."""

from bisect import bisect_left, bisect_right, insort
from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple, TypeVar

from depot.forms import Form, Json, insist
from depot.wiring import Site

NEVER = 10**13
Span = tuple[int, int]
Key = TypeVar("Key", bound=Hashable)
Content = TypeVar("Content")


class Stay(NamedTuple):
    start: int
    id: str
    end: int
    charger: str
    card: str


@dataclass
class Session:
    stay: Stay
    revision: int
    wh: int = 0
    value: int = 0


class Portion(NamedTuple):
    session: str | None
    wh: int
    value: int


class Prices:
    def __init__(self) -> None:
        self._starts = [-1]
        self._current = {-1: (0, 0)}  # start: revision, price

    def enter(self, start: int, revision: int, price: int) -> Span | None:
        """The seconds whose price has changed."""
        place = bisect_right(self._starts, start)
        old_price = self._current[self._starts[place - 1]][1]
        following = self._starts[place] if place < len(self._starts) else NEVER
        if start not in self._current:
            self._starts.insert(place, start)
        elif revision < self._current[start][0]:
            return None
        self._current[start] = revision, price
        return None if price == old_price else (start, following)

    def pieces(self, start: int, end: int) -> Iterator[tuple[int, int]]:
        """Seconds and their price."""
        first, last = bisect_right(self._starts, start), bisect_left(self._starts, end)
        for place, (left, right) in enumerate(pairwise([start, *self._starts[first:last], end]), first - 1):
            yield right - left, self._current[self._starts[place]][1]


class Meter:
    def __init__(self) -> None:
        self.times: list[int] = []
        self.counter: dict[int, int] = {}
        self.stays: list[Stay] = []
        self.portions: dict[int, list[Portion]] = {}  # by the start of the stretch
        self.metered = 0
        self.loose = 0

    def reach(self, stay: Stay) -> Span:
        """The seconds that depend on this stay: its own, and those that it cuts off the one before."""
        place = bisect_left(self.stays, stay)
        end = max(stay.end, self.stays[place - 1].end) if place else stay.end
        return stay.start, min(end, self._next_start(place))

    def _next_start(self, place: int) -> int:
        return self.stays[place + 1].start if place + 1 < len(self.stays) else NEVER

    def stretches(self, spans: list[Span]) -> Iterator[Span]:
        """Each of those that overlap a span, once."""
        place = 0
        for start, end in sorted(spans):
            place = max(place, bisect_right(self.times, start) - 1)
            while place + 1 < len(self.times) and self.times[place] < end:
                yield self.times[place], self.times[place + 1]
                place += 1

    def divide(self, start: int, end: int, prices: Prices) -> list[Portion]:
        earlier, later = self.counter[start], self.counter[end]
        energy = later - earlier if later >= earlier else later
        occupied = []
        for place in range(max(bisect_left(self.stays, (start,)) - 1, 0), bisect_left(self.stays, (end,))):
            stay = self.stays[place]
            left, right = max(stay.start, start), min(stay.end, self._next_start(place), end)
            if left < right:
                occupied.append((stay.id, left, right))
        if not occupied:
            return [Portion(None, energy, 0)]
        seconds = sum(right - left for _, left, right in occupied)
        portions, elapsed, given = [], 0, 0
        for session, left, right in occupied:
            for length, price in prices.pieces(left, right):
                elapsed += length
                wh = energy * elapsed // seconds - given
                given += wh
                portions.append(Portion(session, wh, wh * price))
        return portions


def _unseen(seen: dict[Key, Content], offered: list[tuple[Key, Content]]) -> dict[Key, Content]:
    fresh: dict[Key, Content] = {}
    for key, content in offered:
        known = seen[key] if key in seen else fresh.setdefault(key, content)
        insist(known == content, "conflict")
    return fresh


class Meters:
    def __init__(self, site: Site) -> None:
        self._site = site
        self._meters: dict[str, Meter] = defaultdict(Meter)
        self._prices = Prices()
        self._seen_samples: dict[tuple[str, int], int] = {}
        self._seen_stays: dict[tuple[str, int], Stay] = {}
        self._seen_prices: dict[tuple[int, int], int] = {}
        self.sessions: dict[str, Session] = {}
        self.touched: set[str] = set()  # sessions, since the last bill

    def record(self, form: Form) -> Json:
        samples = _unseen(self._seen_samples, [self._sample(row) for row in form.forms("samples")])
        stays = _unseen(self._seen_stays, [self._stay(row) for row in form.forms("sessions")])
        prices = _unseen(self._seen_prices, [self._price(row) for row in form.forms("prices")])
        self._seen_samples.update(samples)
        self._seen_stays.update(stays)
        self._seen_prices.update(prices)

        stale: dict[str, list[Span]] = defaultdict(list)
        for (charger, at), wh in sorted(samples.items()):
            insort(self._meters[charger].times, at)
            self._meters[charger].counter[at] = wh
            stale[charger].append((at - 1, at + 1))
        # Latest first, so that none of them seems to reach past the next.
        for (_, revision), stay in sorted(stays.items(), key=lambda item: item[1], reverse=True):
            self._revise(stay, revision, stale)
        for (start, revision), price in sorted(prices.items(), reverse=True):
            if span := self._prices.enter(start, revision, price):
                for charger in self._meters:
                    stale[charger].append(span)
        for charger, spans in stale.items():
            meter = self._meters[charger]
            for start, end in meter.stretches(spans):
                self._book(meter, meter.portions.get(start, []), -1)
                meter.portions[start] = meter.divide(start, end, self._prices)
                self._book(meter, meter.portions[start], 1)
        return {}

    def _sample(self, row: Form) -> tuple[tuple[str, int], int]:
        return (self._site.ever_had(row.name("charger")), row.count("at")), row.count("wh")

    def _stay(self, row: Form) -> tuple[tuple[str, int], Stay]:
        start = row.count("start")
        end = row.count("end", start + 1) if row.has("end") else NEVER
        stay = Stay(start, row.name("id"), end, self._site.ever_had(row.name("charger")), row.name("card"))
        return (stay.id, row.count("revision", 1, usual=1)), stay

    @staticmethod
    def _price(row: Form) -> tuple[tuple[int, int], int]:
        return (row.count("from"), row.count("revision", 1, usual=1)), row.count("price")

    def _revise(self, stay: Stay, revision: int, stale: dict[str, list[Span]]) -> None:
        if session := self.sessions.get(stay.id):
            if revision < session.revision:
                return
            old, meter = session.stay, self._meters[session.stay.charger]
            stale[old.charger].append(meter.reach(old))
            del meter.stays[bisect_left(meter.stays, old)]
            session.stay, session.revision = stay, revision
        else:
            self.sessions[stay.id] = Session(stay, revision)
        meter = self._meters[stay.charger]
        insort(meter.stays, stay)
        stale[stay.charger].append(meter.reach(stay))
        self.touched.add(stay.id)

    def _book(self, meter: Meter, portions: list[Portion], sign: int) -> None:
        for id, wh, value in portions:
            meter.metered += sign * wh
            if id is None:
                meter.loose += sign * wh
            else:
                self.sessions[id].wh += sign * wh
                self.sessions[id].value += sign * value
                self.touched.add(id)

    def describe_session(self, form: Form) -> Json:
        insist(form.name("id") in self.sessions, "unknown")
        session = self.sessions[form.name("id")]
        return {"card": session.stay.card, "wh": session.wh, "value": session.value}

    def describe_meter(self, form: Form) -> Json:
        meter = self._meters.get(self._site.ever_had(form.name("charger"))) or Meter()
        return {"metered": meter.metered, "loose": meter.loose}
