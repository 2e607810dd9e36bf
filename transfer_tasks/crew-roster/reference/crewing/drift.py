# engram-canary-b7b6d2c5-1928-4202-9105-f96935353c44
"""Numbers that depend on an unknown delay, so that one evaluation answers for a whole run of delays.

A `Drift` is `value + slope * step`, looked at where step is 0. Every comparison gives the answer at
step 0, and shortens its probe's `reach` to the last step at which that answer is still the same. Code that
only adds, subtracts and compares therefore takes the same path for every step up to the final reach.
"""

from __future__ import annotations


class Probe:
    def __init__(self, reach: int) -> None:
        self.reach = reach

    def at_least_zero(self, value: int, slope: int) -> bool:
        if value >= 0 > slope:
            self.reach = min(self.reach, value // -slope)
        elif value < 0 < slope:
            self.reach = min(self.reach, (-value - 1) // slope)
        return value >= 0


class Drift:
    __slots__ = ("probe", "slope", "value")

    def __init__(self, value: int, slope: int, probe: Probe) -> None:
        self.value = value
        self.slope = slope
        self.probe = probe

    def _make(self, value: int, slope: int) -> Seconds:
        return Drift(value, slope, self.probe) if slope else value

    def __add__(self, other: Seconds) -> Seconds:
        value, slope = _parts(other)
        return self._make(self.value + value, self.slope + slope)

    def __radd__(self, other: int) -> Seconds:
        return self._make(self.value + other, self.slope)

    def __sub__(self, other: Seconds) -> Seconds:
        value, slope = _parts(other)
        return self._make(self.value - value, self.slope - slope)

    def __rsub__(self, other: int) -> Seconds:
        return self._make(other - self.value, -self.slope)

    def __ge__(self, other: Seconds) -> bool:
        value, slope = _parts(other)
        return self.probe.at_least_zero(self.value - value, self.slope - slope)

    def __le__(self, other: Seconds) -> bool:
        value, slope = _parts(other)
        return self.probe.at_least_zero(value - self.value, slope - self.slope)

    def __gt__(self, other: Seconds) -> bool:
        return not self <= other

    def __lt__(self, other: Seconds) -> bool:
        return not self >= other


Seconds = int | Drift


def _parts(number: Seconds) -> tuple[int, int]:
    return (number, 0) if isinstance(number, int) else (number.value, number.slope)


def plain(number: Seconds) -> int:
    """The value at step 0. Whatever is decided from it must then be confirmed with `hold_within`."""
    return number if isinstance(number, int) else number.value


def hold_within(number: Seconds, first: int, beyond: int) -> None:
    if isinstance(number, Drift):
        number.probe.at_least_zero(number.value - first, number.slope)
        number.probe.at_least_zero(number.value - beyond, number.slope)


def later(one: Seconds, other: Seconds) -> Seconds:
    return one if one >= other else other


def identical(one: Seconds, other: Seconds) -> bool:
    """Equal at every step, not only at this one."""
    return _parts(one) == _parts(other)
