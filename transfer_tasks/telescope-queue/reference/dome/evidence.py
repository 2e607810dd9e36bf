# engram-canary-2226475b-49ae-4a31-bfe3-36c2779d5fb8
"""What instruments and the archive can prove about an exposure."""

from dataclasses import dataclass

from dome.fields import Fields, Refused
from dome.slots import SLOT, written
from dome.wire import exchange


@dataclass(frozen=True)
class Exposure:
    instrument: str
    slot: int
    request: str
    boot: int
    ticket: int

    def send(self) -> None:
        """Safe to repeat. The answer is not needed: only a later look settles an exposure."""
        order = {"request": self.request, "slot": written(self.slot * SLOT)}
        exchange(self.instrument, {"do": "expose", "boot": self.boot, "ticket": self.ticket, **order})


@dataclass(frozen=True)
class Sighting:
    boot: int
    ticket: int
    state: str


def look(instrument: str) -> Sighting | None:
    answer = Fields(exchange(instrument, {"do": "look"}))
    try:
        state = answer.text("state", "idle|busy|good|spoilt")
        return Sighting(answer.whole("boot", 0, 2**53), answer.whole("ticket", 0, 2**53), state)
    except Refused:
        return None


def was_good(exposure: Exposure, sighting: Sighting | None) -> bool | None:
    """None while nobody can tell. The sighting must have been asked for after the slot ended."""
    if sighting is None or sighting.boot != exposure.boot:
        return _ask_archive(exposure)
    if sighting.ticket != exposure.ticket:
        return False
    return None if sighting.state == "busy" else sighting.state == "good"


def _ask_archive(exposure: Exposure) -> bool | None:
    question = {"do": "find", "instrument": exposure.instrument, "slot": written(exposure.slot * SLOT)}
    answer = Fields(exchange("archive", question))
    if answer.raw.get("found") is True:
        return True
    try:
        complete = answer.instant("complete") >= (exposure.slot + 1) * SLOT
    except Refused:
        return None
    return False if complete and answer.raw.get("found") is False else None
