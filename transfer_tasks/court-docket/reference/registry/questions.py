# engram-canary-0ee08769-f01f-4e38-9534-5dbecfcadfbf
"""The latest or earliest day for an entry on which all goals are reached.

The days that work are not one stretch, so halving alone would miss some. But for a whole range of
days each deadline can be bounded from both sides, and a range that cannot work is dropped at once.
"""

from bisect import bisect_left
from typing import Any, NamedTuple

from registry.counting import NEVER, NO_DAYS, STRUCK, Stretch, due_day, start_of, stayed_days
from registry.forms import ANY_ID, choice, insist, matching, read_day
from registry.papers import Item, named_in
from registry.reader import Reader

MOST_GOALS = 20


class Goal(NamedTuple):
    deadline: str
    not_before: int
    by: int


def read_goal(raw: Any) -> Goal:
    insist(isinstance(raw, dict))
    return Goal(
        matching(ANY_ID, raw.get("deadline")),
        0 if raw.get("not_before") is None else read_day(raw["not_before"]),
        NEVER - 1 if raw.get("by") is None else read_day(raw["by"]),
    )


def answer_question(reader: Reader, raw: Item) -> int:
    first, last = read_day(raw.get("from")), read_day(raw.get("to"))
    insist(first <= last and isinstance(raw.get("goals"), list) and 1 <= len(raw["goals"]) <= MOST_GOALS)
    goals = [read_goal(goal) for goal in raw["goals"]]
    latest = choice(raw.get("want"), "latest", "earliest") == "latest"
    entry = reader.need(matching(ANY_ID, raw.get("entry")), "entry")
    for goal in goals:
        reader.need(goal.deadline, "deadline")
    trial = Trial(reader, entry["id"], goals)
    calendar = trial.calendar
    ranges = [(calendar.open_through(first - 1) + 1, calendar.open_through(last))]
    while ranges:
        low, high = ranges.pop()
        if low > high or not trial.may_work(calendar.open_day(low), calendar.open_day(high)):
            continue
        if low == high:
            return calendar.open_day(low)
        middle = (low + high) // 2
        halves = [(low, middle), (middle + 1, high)]
        ranges += halves if latest else reversed(halves)
    return NEVER


class Step(NamedTuple):
    """A deadline or stay that follows the entry, with those of its causes that do not settled."""

    item: Item
    anchors: list[str]
    stays: list[str]
    fixed_anchors: list[int]
    fixed_stays: list[Stretch]


class Trial:
    def __init__(self, reader: Reader, entry: str, goals: list[Goal]) -> None:
        self.calendar = reader.ledger.calendar(reader.batch)
        self._reader = reader
        self._entry = entry
        self._goals = goals
        self._steps: list[Step] = []
        self._following = {entry}
        self._plan()

    def _plan(self) -> None:
        """List the steps from the entry to the goals, causes first."""
        visited = {self._entry}
        stack: list[tuple[str, list[str] | None]] = [(goal.deadline, None) for goal in self._goals]
        while stack:
            id, causes = stack.pop()
            if causes is not None:
                if self._following.intersection(causes):
                    self._add_step(self._reader.need(id), causes)
            elif id not in visited:
                visited.add(id)
                causes = self._causes(self._reader.need(id))
                stack += [(id, causes), *((cause, None) for cause in causes)]

    def _causes(self, item: Item) -> list[str]:
        if item["struck"] or item["kind"] == "entry":
            return []
        if item["kind"] == "stay":
            return named_in(item, "begins") + named_in(item, "ends")
        id = item["id"]
        stays = map(self._reader.find, self._reader.ledger.ever_held_by.get(id, ()))
        return [*item["from"], *(stay["id"] for stay in stays if stay and _holds(stay, id))]

    def _add_step(self, item: Item, causes: list[str]) -> None:
        anchors = item.get("from", [])
        stays = causes[len(anchors) :] if item["kind"] == "deadline" else []
        fixed = [self._reader.day(id) for id in anchors if id not in self._following]
        step = Step(
            item,
            [id for id in anchors if id in self._following],
            [id for id in stays if id in self._following],
            [start_of(item, fixed)] if any(day != STRUCK for day in fixed) else [],
            [self._fixed_stay(id) for id in stays if id not in self._following],
        )
        self._steps.append(step)
        self._following.add(item["id"])

    def _fixed_stay(self, id: str) -> Stretch:
        stay = self._reader.need(id)
        days = stayed_days(self._reader.day(stay["begins"]), self._reader.day(stay["ends"]))
        return NO_DAYS if stay["struck"] else days

    def may_work(self, first: int, last: int) -> bool:
        """False only if no day of the range works. For a single day it is exact."""
        days = {self._entry: (first, last)}
        stayed: dict[str, tuple[Stretch, Stretch]] = {}

        def bounds(id: str | None) -> tuple[int, int]:
            return days[id] if id in days else (self._reader.day(id),) * 2

        def due(step: Step, side: int) -> int:
            start = start_of(step.item, [days[id][side] for id in step.anchors] + step.fixed_anchors)
            stays = [stayed[id][side] for id in step.stays] + step.fixed_stays
            return due_day(step.item, start, stays, self.calendar)[0]

        for step in self._steps:
            id = step.item["id"]
            if step.item["kind"] == "stay":
                begins, ends = bounds(step.item["begins"]), bounds(step.item["ends"])
                stayed[id] = stayed_days(begins[1], ends[0]), stayed_days(begins[0], ends[1])
            else:
                days[id] = due(step, 0), due(step, 1)
        return all(bounds(id)[0] <= by and bounds(id)[1] >= not_before for id, not_before, by in self._goals)


def _holds(stay: Item, deadline: str) -> bool:
    place = bisect_left(stay["holds"], deadline)
    return bool(stay["holds"][place : place + 1] == [deadline])
