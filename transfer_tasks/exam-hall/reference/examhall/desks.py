# engram-canary-b8f4667f-556c-4222-9814-94a8d32f69b2
"""What the hall holds of one desk: its secrets, its events and its chain of boots."""

from bisect import bisect_left, insort

from examhall.bodies import Event
from examhall.boots import FINE, Boot, News
from examhall.past import Past
from examhall.refusals import unused


class Desk:
    def __init__(self, name: str, secret: str, since: int, news: News) -> None:
        self.name = name
        self.secret = secret
        self.retired = False
        self.events: dict[tuple[int, int], Event | None] = {}  # None once it is spoilt
        self.spoilt: dict[tuple[int, int], Past[bool]] = {}  # from when each event came
        self.boots: dict[int, Boot] = {}
        self._earlier_secrets: set[str] = set()
        self._since = since * FINE
        self._drift = 0
        self._numbers: list[int] = []
        self._news = news
        self._shaken: set[int] = set()  # boots whose end may have moved

    def change_secret(self, secret: str) -> None:
        if unused(self._earlier_secrets, secret) != self.secret:
            self._earlier_secrets.add(self.secret)
            self.secret = secret

    def reach(self, number: int, tick: int) -> Boot:
        """Note that a boot got as far as this tick."""
        if number not in self.boots:
            self.boots[number] = Boot(self.name, number, self._drift, self._since, self._news)
            insort(self._numbers, number)
        boot = self.shake(number)
        boot.last_tick = max(boot.last_tick, tick)
        return boot

    def shake(self, number: int) -> Boot:
        self._shaken.add(number)
        return self.boots[number]

    def set_drift(self, drift: int) -> None:
        self._drift = drift
        for number in self._numbers:
            self.shake(number).set_drift(drift)

    def line_up(self) -> None:
        """Pass the changes down the chain of boots, for as far as they are felt."""
        done = 0
        for number in sorted(self._shaken):
            index = max(done, bisect_left(self._numbers, number))
            while index < len(self._numbers):
                boot, floor = self.boots[self._numbers[index]], self._floor_for(index)
                if floor != boot.floor:
                    boot.set_floor(floor)
                elif boot.number > number:
                    break
                index += 1
            done = index
        self._shaken.clear()

    def _floor_for(self, index: int) -> int:
        if index == 0:
            return self._since
        previous = self.boots[self._numbers[index - 1]]
        return previous.exact(previous.last_tick)
