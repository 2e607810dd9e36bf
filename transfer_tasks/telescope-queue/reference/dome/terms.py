# engram-canary-2226475b-49ae-4a31-bfe3-36c2779d5fb8
"""What a request asks for."""

from dataclasses import dataclass

from dome.fields import Fields, Json, insist
from dome.nights import wall_instant
from dome.slots import Span, slots_inside

MOST_EXPOSURES = 1000
MOST_WINDOWS = 400


@dataclass(frozen=True)
class Terms:
    count: int
    instruments: tuple[str, ...]
    spans: tuple[Span, ...]
    nightly: int

    @property
    def stop(self) -> int:
        """The slot after its last."""
        return self.spans[-1][1] if self.spans else 0

    def at_partner(self, instruments: tuple[str, ...], stop: int) -> "Terms":
        spans = tuple((first, min(end, stop)) for first, end in self.spans if first < stop)
        return Terms(self.count, instruments, spans, self.nightly)

    @staticmethod
    def thaw(stored: Json) -> "Terms":
        spans = tuple((first, stop) for first, stop in stored["spans"])
        return Terms(stored["count"], tuple(stored["instruments"]), spans, stored["nightly"])


def read_terms(request: Fields, zone: str) -> Terms:
    windows: list[Span] = []
    insist("windows" in request.given or "evenings" in request.given)
    if "windows" in request.given:
        windows += [Fields(window).period() for window in request.items("windows", MOST_WINDOWS)]
    if "evenings" in request.given:
        windows += _evening_windows(request.inner("evenings"), zone)
    nightly = request.whole("nightly", 1, MOST_EXPOSURES) if "nightly" in request.given else MOST_EXPOSURES
    count = request.whole("count", 1, MOST_EXPOSURES)
    return Terms(count, request.names("instruments"), slots_inside(windows), nightly)


def _evening_windows(rule: Fields, zone: str) -> list[Span]:
    nights = range(rule.night("first"), rule.night("last") + 1)
    opens, shuts = rule.minutes_after_noon("from"), rule.minutes_after_noon("to")
    insist(1 <= len(nights) <= MOST_WINDOWS and opens < shuts)
    return [
        (wall_instant(zone, night, opens), wall_instant(zone, night, shuts, latest=True)) for night in nights
    ]
