# engram-canary-2226475b-49ae-4a31-bfe3-36c2779d5fb8
"""Making room for one more exposure by moving others: an augmenting path through nights and slots."""

from collections import deque
from collections.abc import Iterator

from dome.seating import Claim, Seat, Seating


class Search:
    """Breadth first, so that it stays near the seeker whenever there is room near it."""

    def __init__(self, seating: Seating, seeker: Claim) -> None:
        self._seating = seating
        self._seeker = seeker
        self._vacated_for: dict[Seat, Seat | None] = {}  # a seat, and the one whose occupant would take it
        self._nights_tried: set[tuple[str, int]] = set()
        self._roamed: set[str] = set()
        self.met: dict[Claim, Seat] = {}  # everybody in the way, each with one seat that is
        self.free_seat = self._explore()

    def _explore(self) -> Seat | None:
        displaced: deque[tuple[Claim, Seat | None]] = deque([(self._seeker, None)])
        while displaced:
            claim, origin = displaced.popleft()
            for seat in self._alternatives(claim, origin):
                if seat not in self._vacated_for:
                    self._vacated_for[seat] = origin
                    occupant = self._seating.occupant(seat)
                    if occupant is None:
                        return seat
                    self.met.setdefault(occupant, seat)
                    displaced.append((occupant, seat))
        return None

    def _alternatives(self, claim: Claim, origin: Seat | None) -> Iterator[Seat]:
        if origin is not None:
            slot = origin[0]
            yield from ((slot, telescope) for telescope in self._seating.choices(claim, slot))
            # A move within a night is allowed even when that night is at its limit.
            yield from self._try_night(claim, claim.night(slot))
        if claim.id not in self._roamed:
            self._roamed.add(claim.id)
            for night in self._seating.nights(claim):
                if claim.has_room(night):
                    yield from self._try_night(claim, night)

    def _try_night(self, claim: Claim, night: int) -> Iterator[Seat]:
        if (claim.id, night) not in self._nights_tried:
            self._nights_tried.add((claim.id, night))
            yield from self._seating.seats_in(claim, night)

    def shift_into(self, seat: Seat) -> None:
        """Move everybody on the way to an empty seat along by one, which seats the seeker."""
        while (origin := self._vacated_for[seat]) is not None:
            mover = self._seating.occupants[origin[0]][origin[1]]
            self._seating.rise(mover, origin[0])
            self._seating.sit(mover, seat)
            seat = origin
        self._seating.sit(self._seeker, seat)
