# engram-canary-ba0e813b-0945-40d6-9bd4-efe7d2408cc4
"""Rounding a table of shares so that rows and columns both hold, with the least error.

Every share is first rounded down. The cents left over then flow from points to holders, at most one
through each share, along cheapest paths.
"""

from collections import Counter, deque
from fractions import Fraction
from math import ceil, floor, lcm

Node = tuple[str, str]
SOURCE: Node = ("source", "")
SINK: Node = ("sink", "")


class Network:
    def __init__(self) -> None:
        self.room: Counter[tuple[Node, Node]] = Counter()
        self.prices: dict[Node, dict[Node, int]] = {}

    def join(self, tail: Node, head: Node, room: int, price: int = 0) -> None:
        self.room[tail, head] = room
        self.prices.setdefault(tail, {})[head] = price
        self.prices.setdefault(head, {})[tail] = -price

    def send_one(self) -> bool:
        cheapest, via, queue = {SOURCE: 0}, {}, deque([SOURCE])
        while queue:
            tail = queue.popleft()
            for head, price in self.prices.get(tail, {}).items():
                offer = cheapest[tail] + price
                if self.room[tail, head] and (head not in cheapest or offer < cheapest[head]):
                    cheapest[head], via[head] = offer, tail
                    if head not in queue:
                        queue.append(head)
        if SINK not in via:
            return False
        head = SINK
        while head != SOURCE:
            self.room[via[head], head] -= 1
            self.room[head, via[head]] += 1
            head = via[head]
        return True


def rounded(shares: dict[str, dict[str, Fraction]]) -> dict[str, dict[str, int]]:
    """`shares` is by point and then holder, and each point's add up to whole cents."""
    scale = lcm(*(share.denominator for row in shares.values() for share in row.values()))
    network = Network()
    owed: dict[str, Fraction] = {}
    for point, row in shares.items():
        network.join(SOURCE, ("point", point), int(sum(share % 1 for share in row.values())))
        for holder, share in row.items():
            if part := share % 1:
                network.join(("point", point), ("holder", holder), 1, -int(part * scale))
                owed[holder] = owed.get(holder, 0) + part
    # Dearer than any saving, so that every holder reaches its floor before any goes past it.
    penalty = scale * (1 + sum(map(len, shares.values())))
    for holder, parts in owed.items():
        network.join(("holder", holder), SINK, floor(parts))
        network.join(("holder", holder), ("extra", holder), ceil(parts) - floor(parts), penalty)
        network.join(("extra", holder), SINK, 1)
    while network.send_one():
        pass
    return {
        point: {
            holder: floor(share) + network.room[("holder", holder), ("point", point)]
            for holder, share in row.items()
        }
        for point, row in shares.items()
    }
