# engram-canary-ba0e813b-0945-40d6-9bd4-efe7d2408cc4
"""Serving one rank: the outcome of the unit-at-a-time rule, without counting units.

A unit never raises a flow, so a right that cannot take its next unit never can again. Between
two such stoppages all the rights that are left rise together, and bisection finds the next one.
"""

from collections.abc import Callable
from math import lcm

Flows = dict[str, int]


class Claim:
    def __init__(
        self, right: str, rate: int, want: int, dry: list[str], damp: list[str], percent: int
    ) -> None:
        self.right, self.rate, self.want = right, rate, want
        self.dry = dry  # the points that lose all that is taken
        self.damp = damp  # those from the return point down
        self.percent, self.got = percent, 0

    def returned(self, amount: int) -> int:
        return amount * self.percent // 100

    def consumed(self, amount: int) -> int:
        return amount - self.returned(amount)

    def ceiling(self, flows: Flows) -> int:
        """The most that it could have if nobody else took more."""
        most = min(self.want, self.got + min(map(flows.__getitem__, self.dry)))
        if self.damp and self.percent < 100:
            spare = self.consumed(self.got) + min(map(flows.__getitem__, self.damp))
            most = min(most, spare * 100 // (100 - self.percent))
        return most

    def draw(self, amount: int, flows: Flows) -> None:
        """Change the flows as if it had `amount` instead of what it has."""
        for point in self.dry:
            flows[point] -= amount - self.got
        if self.damp:
            more = self.consumed(amount) - self.consumed(self.got)
            for point in self.damp:
                flows[point] -= more

    def raise_to(self, amount: int, flows: Flows) -> None:
        self.draw(amount, flows)
        self.got = amount

    def at_level(self, level: int, scale: int) -> int:
        """What it has once every unit whose ratio is under level / scale is handed out."""
        return max(self.got, min(self.want, -(-level * self.rate // scale)))


def serve_rank(claims: list[Claim], flows: Flows) -> None:
    while len(claims) > 1:
        claims = [claim for claim in claims if claim.ceiling(flows) > claim.got]
        if len(claims) > 1:
            _rise_until_one_stops(claims, flows)
    for claim in claims:
        claim.raise_to(claim.ceiling(flows), flows)


def serve_rank_by_canals(claims: list[Claim], flows: Flows, allowed: Callable[[Flows], bool]) -> None:
    """The same, where flows may be negative as long as some setting of the gates makes them good."""
    while claims := [claim for claim in claims if _can_take(claim, flows, allowed)]:
        _rise_until_one_stops(claims, flows, allowed)


def _can_take(claim: Claim, flows: Flows, allowed: Callable[[Flows], bool] | None) -> bool:
    if allowed is None or claim.got >= claim.want:
        return claim.ceiling(flows) > claim.got
    trial = dict(flows)
    claim.draw(claim.got + 1, trial)
    return allowed(trial)


def _rise_until_one_stops(
    claims: list[Claim], flows: Flows, allowed: Callable[[Flows], bool] | None = None
) -> None:
    # On this scale, one level is at most one unit for any right.
    scale = max(claim.rate for claim in claims)

    def fits(level: int) -> bool:
        trial = dict(flows)
        for claim in claims:
            claim.draw(claim.at_level(level, scale), trial)
        return allowed(trial) if allowed else min(trial.values()) >= 0

    low, high = 0, max(claim.want * scale // claim.rate for claim in claims) + 1
    if fits(high):
        low = high
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if fits(middle) else (low, middle)
    for claim in claims:
        claim.raise_to(claim.at_level(low, scale), flows)
    last_round = [claim for claim in claims if claim.at_level(high, scale) > claim.got]
    whole = lcm(*(claim.rate for claim in last_round))
    for claim in sorted(last_round, key=lambda claim: (claim.got * whole // claim.rate, claim.right)):
        if _can_take(claim, flows, allowed):
            claim.raise_to(claim.got + 1, flows)
