# engram-canary-6e4d01f8-9e0e-4877-8c81-757d2d9410f8
"""Keeps the best-ranked tickets that can all have a bag, as tickets come and bags go.

A ticket is given a bay of like bags, never a particular bag. A tail of a bay, in order of expiry, is
*full* when as many tickets need a bag from it as it has bags.
"""

from bisect import bisect_left, insort
from collections import defaultdict
from typing import NamedTuple


class Ticket(NamedTuple):
    """One bag's worth of a promise."""

    rank: int
    until: int
    need: int


NOBODY = Ticket(-1, 0, 0)


class Bay:
    """A tree over the dates. Each node has its bags less its tickets, the least such figure of any of its
    tails, and its worst-ranked ticket."""

    def __init__(self, expiries: list[int]) -> None:
        self.dates = sorted(set(expiries))
        self._leaves = 1 << len(self.dates).bit_length()
        self._room = [0] * (2 * self._leaves)
        self._least = [0] * (2 * self._leaves)
        self._worst = [NOBODY] * (2 * self._leaves)
        self._seated: dict[int, list[Ticket]] = defaultdict(list)
        self._by_need: dict[int, list[tuple[int, Ticket]]] = defaultdict(list)
        for expires in expiries:
            self._adjust(self.position(expires), 1)

    def position(self, date: int) -> int:
        return bisect_left(self.dates, date)

    def _adjust(self, position: int, change: int) -> None:
        room, least, worst = self._room, self._least, self._worst
        node, seated = self._leaves + position, self._seated[position]
        least[node] = room[node] = room[node] + change
        worst[node] = seated[-1] if seated else NOBODY
        while node := node >> 1:
            left, right = 2 * node, 2 * node + 1
            room[node] += change
            least[node] = min(least[right], least[left] + room[right])
            worst[node] = max(worst[left], worst[right])

    def seat(self, ticket: Ticket) -> None:
        position = self.position(ticket.until)
        insort(self._seated[position], ticket)
        insort(self._by_need[ticket.need], (ticket.until, ticket))
        self._adjust(position, -1)

    def unseat(self, ticket: Ticket) -> None:
        position = self.position(ticket.until)
        seated, alike = self._seated[position], self._by_need[ticket.need]
        del seated[bisect_left(seated, ticket)]
        del alike[bisect_left(alike, (ticket.until, ticket))]
        self._adjust(position, 1)

    def full_tail(self, limit: int, room: int = 0) -> int | None:
        """The start of the shortest tail that takes in position `limit` and has no more than that room."""
        node, beyond, earlier = self._leaves + limit, 0, [self._leaves + limit]
        while node > 1:
            if node & 1:
                earlier.append(node - 1)
            else:
                beyond += self._room[node + 1]
            node >>= 1
        for node in earlier:
            if beyond + self._least[node] <= room:
                while node < self._leaves:
                    node = 2 * node + 1
                    if beyond + self._least[node] > room:
                        beyond += self._room[node]
                        node -= 1
                return node - self._leaves
            beyond += self._room[node]
        return None

    def worst(self, start: int) -> Ticket:
        node = self._leaves + start
        found = self._worst[node]
        while node > 1:
            if not node & 1:
                found = max(found, self._worst[node + 1])
            node >>= 1
        return found

    def earliest(self, start: int) -> list[Ticket]:
        """For each need, the ticket in that tail which fits the most bags elsewhere."""
        bound = (self.dates[start - 1] + 1 if start else 0,)
        places = ((alike, bisect_left(alike, bound)) for alike in self._by_need.values())
        return [alike[index][1] for alike, index in places if index < len(alike)]

    def withdraw(self, expires: int) -> Ticket | None:
        """Take a bag away. Gives a ticket that had to leave, if one did."""
        position = self.position(expires)
        self._adjust(position, -1)
        start = self.full_tail(position, room=-1)
        if start is None:
            return None
        ticket = self.worst(start)
        self.unseat(ticket)
        return ticket


class Shift(NamedTuple):
    """`ticket` leaves `bay`, so that the one of the shift before can have its room."""

    ticket: Ticket
    bay: Bay | None = None
    before: "Shift | None" = None

    def carry_out(self, into: Bay | None) -> None:
        shift: Shift | None = self
        while shift:
            if shift.bay:
                shift.bay.unseat(shift.ticket)
            if into:
                into.seat(shift.ticket)
            into, shift = shift.bay, shift.before


class Crowd:
    def __init__(self, bays_by_need: list[list[Bay]]) -> None:
        self._bays = bays_by_need

    def admit(self, ticket: Ticket) -> Ticket | None:
        """Find room for a ticket. Failing that, the worst of those that could make room goes without."""
        loser = Shift(ticket)
        queue, dates = [loser], {ticket.need: ticket.until}
        tails: dict[Bay, int] = {}
        for shift in queue:
            if shift.ticket.until > dates[shift.ticket.need]:
                continue
            for bay in self._bays[shift.ticket.need]:
                position = bay.position(shift.ticket.until)
                if position >= tails.get(bay, len(bay.dates)):
                    continue
                start = bay.full_tail(position)
                if start is None:
                    shift.carry_out(bay)
                    return None
                tails[bay] = start
                if (worst := bay.worst(start)) > loser.ticket:
                    loser = Shift(worst, bay, shift)
                for other in bay.earliest(start):
                    if other.until < dates.get(other.need, other.until + 1):
                        dates[other.need] = other.until
                        queue.append(Shift(other, bay, shift))
        loser.carry_out(None)
        return loser.ticket
