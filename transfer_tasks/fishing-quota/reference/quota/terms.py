# engram-canary-7b6f4396-369c-4638-814a-4e8ce5030789
"""What stocks and holders are: seasons, carry-over rules and periods in pools."""

from bisect import bisect_right
from operator import itemgetter
from typing import NamedTuple

from quota.forms import LAST_HOUR, number

Rule = tuple[int, int, str]  # first season, carry, basis
Period = tuple[int, str | None]  # first hour, pool


class Stock(NamedTuple):
    id: str
    length: int
    carry: int
    rules: list[Rule]

    def season(self, value: object) -> int:
        return number(value, 0, LAST_HOUR // self.length)

    def turn_after(self, season: int) -> int | None:
        hour = (season + 1) * self.length
        return hour if hour <= LAST_HOUR else None

    def cap(self, season: int, figures: dict[str, int]) -> int:
        begun = bisect_right(self.rules, season, key=itemgetter(0))
        _, carry, basis = self.rules[begun - 1] if begun else (0, self.carry, "granted")
        base = figures["granted"] + (figures["traded"] if basis == "held" else 0)
        return max(0, base) * carry // 100


class Holder(NamedTuple):
    id: str
    periods: list[Period]

    def booked_to(self, hour: int) -> str:
        begun = bisect_right(self.periods, hour, key=itemgetter(0))
        return (self.periods[begun - 1][1] if begun else None) or self.id


class Movement(NamedTuple):
    """A change to one figure, in the name that the paper carries."""

    holder: str
    hour: int
    stock: str
    figure: str  # granted, traded or landed
    kg: int

    @property
    def gain(self) -> int:
        return -self.kg if self.figure == "landed" else self.kg

    def undone(self) -> "Movement":
        return Movement(self.holder, self.hour, self.stock, self.figure, -self.kg)
