# engram-canary-7b6f4396-369c-4638-814a-4e8ce5030789
"""Judges a change without making it, and judges it again cheaply as parts are added or taken away."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable
from math import inf

from quota.account import Account
from quota.books import Books
from quota.forms import LAST_HOUR, Refusal
from quota.terms import Movement
from quota.timeline import Span, spare, through

# Gain, ceiling, and the least balance that may enter without harm.
Hurdle = tuple[float, float, float]
NO_HURDLE: Hurdle = (0, inf, -inf)


def join(first: Hurdle, second: Hurdle) -> Hurdle:
    gain, ceiling, need = first
    later_need = second[2] - gain if ceiling >= second[2] else inf
    return gain + second[0], min(ceiling + second[0], second[1]), max(need, later_need)


class Point:
    """An hour that the change may touch, with the untouched hours that follow it."""

    def __init__(self, account: Account, hour: int, last: int, entering: int) -> None:
        self.hour = hour
        self.last = last
        self.cap, self.net = account.timeline.at(hour)
        self.rest: Span = account.timeline.span(hour + 1, last)
        self.before = self.balance(entering)
        self.floor = self.before - spare(self.before, self.rest)

    def balance(self, entering: int) -> float:
        return min(entering, self.cap) + self.net

    def hurdle(self) -> Hurdle:
        top = self.cap + self.net
        need = self.floor - self.net if top >= self.floor else inf
        return self.net + self.rest[0], min(top + self.rest[0], self.rest[1]), need


class Trial:
    """Starts with no change. Movements can be tried at the hours that it was given."""

    def __init__(self, account: Account, hours: Iterable[int]) -> None:
        self.account = account
        stock, touched = account.stock, set(hours)
        seasons = {hour // stock.length for hour in touched}
        for season in seasons:
            account.open(season)
            if (turn := stock.turn_after(season)) is not None:
                touched.add(turn)
        self._figures = {season: dict(account.figures(season)) for season in seasons}
        ordered = sorted(touched)
        self._entering = balance = account.balance(ordered[0] - 1)
        self._points: list[Point] = []
        for hour, following in zip(ordered, [*ordered[1:], LAST_HOUR + 1], strict=True):
            point = Point(account, hour, following - 1, balance)
            self._points.append(point)
            balance = through(point.rest, point.before)
        self._places = {hour: place for place, hour in enumerate(ordered)}
        self._width = 1 << (len(ordered) - 1).bit_length()
        self._tree = [NO_HURDLE] * (2 * self._width)
        self._stale = set(range(len(ordered)))

    def _touch(self, hour: int) -> Point:
        self._stale.add(self._places[hour])
        return self._points[self._places[hour]]

    def add(self, movement: Movement) -> None:
        stock = self.account.stock
        season = movement.hour // stock.length
        self._touch(movement.hour).net += movement.gain
        self._figures[season][movement.figure] += movement.kg
        if (turn := stock.turn_after(season)) is not None:
            self._touch(turn).cap = stock.cap(season, self._figures[season])

    def harmless(self) -> bool:
        tree = self._tree
        for place in self._stale:
            tree[self._width + place] = self._points[place].hurdle()
        nodes = {self._width + place for place in self._stale}
        self._stale = set()
        while nodes := {node // 2 for node in nodes if node > 1}:
            for node in nodes:
                tree[node] = join(tree[2 * node], tree[2 * node + 1])
        return self._entering >= tree[1][2]

    def first_harm(self) -> int | None:
        entering = self._entering
        for point in self._points:
            balance = point.balance(entering)
            if balance < point.floor:
                return self._first_harm_from(point, point.before - balance)
            entering = through(point.rest, balance)
        return None

    def _first_harm_from(self, point: Point, fall: float) -> int:
        def harmed_by(hour: int) -> bool:
            return fall > spare(point.before, self.account.timeline.span(point.hour + 1, hour))

        return point.hour + bisect_left(range(point.hour, point.last + 1), True, key=harmed_by)


def trials_of(books: Books, movements: Iterable[Movement]) -> dict[Account, Trial]:
    """A trial, with all its movements in, for each account that loses something."""
    grouped: dict[Account, list[Movement]] = defaultdict(list)
    for movement in movements:
        grouped[books.account_of(movement)].append(movement)
    trials = {}
    for account, own in grouped.items():
        if any(movement.gain < 0 for movement in own):
            trials[account] = Trial(account, (movement.hour for movement in own))
            for movement in own:
                trials[account].add(movement)
    return trials


def refuse_harm(books: Books, movements: Iterable[Movement]) -> None:
    harms = [
        (hour, account.holder, account.stock.id)
        for account, trial in trials_of(books, movements).items()
        if (hour := trial.first_harm()) is not None
    ]
    if harms:
        hour, holder, stock = min(harms)
        raise Refusal("short", holder=holder, stock=stock, hour=hour)
