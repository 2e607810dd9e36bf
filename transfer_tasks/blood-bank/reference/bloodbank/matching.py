# engram-canary-6e4d01f8-9e0e-4877-8c81-757d2d9410f8
"""Hands bags to claims in order of rank, without ever listing which bag fits which claim.

Bags of one sort lie on a rack in order of expiry, so a claim fits a tail of each rack that it can use.
Of the claims of one sort that a search reaches, only the one with the earliest date opens anything new.
"""

from bisect import bisect_left
from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from bloodbank.serology import Blood, Recipient, suits

NEVER = 10**11
BLOCK = 48


class Need(NamedTuple):
    product: str
    recipient: Recipient
    ml: int


class Claim(NamedTuple):
    id: str
    need: Need
    until: int
    owed: int


class Unit(NamedTuple):
    expires: int
    id: str
    blood: Blood
    ml: int


def meets(blood: Blood, ml: int, need: Need) -> bool:
    return blood.product == need.product and ml >= need.ml and suits(blood, need.recipient)


class Dates:
    """A date for each position of a rack, with a quick minimum over any tail."""

    def __init__(self, size: int) -> None:
        self._dates = [NEVER] * size
        self._blocks = [NEVER] * (size // BLOCK + 1)

    def set(self, position: int, date: int) -> None:
        block = position // BLOCK
        self._dates[position] = date
        if date <= self._blocks[block]:
            self._blocks[block] = date
        else:
            self._blocks[block] = min(self._dates[block * BLOCK : (block + 1) * BLOCK])

    def earliest(self, start: int) -> tuple[int, int]:
        """The date, and its position."""
        block = start // BLOCK + 1
        near = min(self._dates[start : block * BLOCK])
        far = min(self._blocks[block:], default=NEVER)
        if near <= far:
            return near, self._dates.index(near, start)
        return far, self._dates.index(far, self._blocks.index(far, block) * BLOCK)


class Rack:
    def __init__(self, units: list[Unit]) -> None:
        self.units = sorted(units)
        self.expiries = [unit.expires for unit in self.units]
        self.free = list(range(len(units)))
        self.holders: dict[int, Claim] = {}
        self.dates: dict[Need, Dates] = {}

    def give(self, position: int, claim: Claim) -> None:
        if former := self.holders.get(position):
            self.dates[former.need].set(position, NEVER)
        self.holders[position] = claim
        if claim.need not in self.dates:
            self.dates[claim.need] = Dates(len(self.units))
        self.dates[claim.need].set(position, claim.until)


class Move(NamedTuple):
    """`claim` needs another bag, if it is to leave the one at `seat` to the move before."""

    claim: Claim
    seat: tuple[Rack, int] | None = None
    before: "Move | None" = None


class Matching:
    def __init__(self, units: Sequence[Unit], claims: Sequence[Claim]) -> None:
        self._stack(units, {claim.need for claim in claims})
        # What a failed search reached is full for good, and later searches pass it by.
        self._full_from: dict[Rack, int] = {}
        self._hopeless_from: dict[Need, int] = {}
        self.cover: dict[str, int] = {}
        for claim in claims:
            got = 0
            while got < claim.owed and self._seat(claim):
                got += 1
            self.cover[claim.id] = got

    def _stack(self, units: Sequence[Unit], needs: set[Need]) -> None:
        sizes = sorted({need.ml for need in needs})
        sorts: dict[tuple[Blood, int], list[Unit]] = defaultdict(list)
        for unit in units:
            sorts[unit.blood, bisect_left(sizes, unit.ml + 1)].append(unit)
        by_use: dict[frozenset[Need], list[Unit]] = defaultdict(list)
        for alike in sorts.values():
            by_use[frozenset(need for need in needs if meets(alike[0].blood, alike[0].ml, need))] += alike
        # The least useful bags go first, which leaves less to rearrange.
        self._uses = {Rack(by_use[uses]): uses for uses in sorted(by_use, key=len)}
        self._racks = {need: [rack for rack, uses in self._uses.items() if need in uses] for need in needs}

    def _seat(self, claim: Claim) -> bool:
        if claim.until >= self._hopeless_from.get(claim.need, NEVER):
            return False
        if self._finish(Move(claim)):
            return True
        tails, dates = dict(self._full_from), dict(self._hopeless_from)
        if any(self._finish(move) for move in self._search(claim, tails, dates)):
            return True
        self._full_from, self._hopeless_from = tails, dates
        return False

    def _finish(self, last: Move) -> bool:
        """Carry out a line of moves, if its last claim has a free bag to go to."""
        for rack in self._racks[last.claim.need]:
            index = bisect_left(rack.free, bisect_left(rack.expiries, last.claim.until))
            if index < len(rack.free):
                seat: tuple[Rack, int] | None = (rack, rack.free.pop(index))
                move: Move | None = last
                while move and seat:
                    seat[0].give(seat[1], move.claim)
                    seat, move = move.seat, move.before
                return True
        return False

    def _search(self, claim: Claim, tails: dict[Rack, int], dates: dict[Need, int]) -> Iterator[Move]:
        dates[claim.need] = claim.until
        queue = deque([Move(claim)])
        while queue:
            move = queue.popleft()
            for rack in self._racks[move.claim.need]:
                start = bisect_left(rack.expiries, move.claim.until)
                if start >= tails.get(rack, len(rack.units)):
                    continue
                tails[rack] = start
                for need, held in rack.dates.items():
                    date, position = held.earliest(start)
                    if date < dates.get(need, NEVER):
                        dates[need] = date
                        queue.append(Move(rack.holders[position], (rack, position), move))
                        yield queue[-1]

    def rivals(self, claim: Claim) -> set[str]:
        """The claims that hold the bags which a short claim could reach."""
        tails: dict[Rack, int] = {}
        for _ in self._search(claim, tails, {}):
            pass
        return {rack.holders[at].id for rack, start in tails.items() for at in range(start, len(rack.units))}

    def spare(self, served: str | None) -> set[str]:
        """The bags that can each be done without, once the claim `served` needs one fewer."""
        seats: dict[Need, list[tuple[int, int, Rack]]] = defaultdict(list)
        loose = [(rack, position) for rack in self._uses for position in rack.free]
        for rack in self._uses:
            for position, claim in rack.holders.items():
                if claim.id == served:
                    served = None
                    loose.append((rack, position))
                else:
                    seats[claim.need].append((claim.until, position, rack))
        for waiting in seats.values():
            waiting.sort(key=lambda seat: -seat[0])
        for rack, position in loose:  # grows as claims turn out to be able to move
            for need in self._uses[rack]:
                while seats[need] and seats[need][-1][0] <= rack.expiries[position]:
                    _, vacated, its_rack = seats[need].pop()
                    loose.append((its_rack, vacated))
        return {rack.units[position].id for rack, position in loose}


def witness(units: Sequence[Unit], ahead: Sequence[Claim], claim: Claim) -> list[str]:
    """A set of the claims ahead that leaves `claim` short, and from which none can be dropped."""
    matching = Matching(units, [*ahead, claim])
    rivals = matching.rivals(claim)
    kept = [other for other in ahead if other.id in rivals]
    misses_by_one = matching.cover[claim.id] == claim.owed - 1
    if not (misses_by_one and all(matching.cover[other.id] == other.owed for other in kept)):
        for other in list(kept):
            rest = [each for each in kept if each is not other]
            if Matching(units, [*rest, claim]).cover[claim.id] < claim.owed:
                kept = rest
    return sorted(other.id for other in kept)
