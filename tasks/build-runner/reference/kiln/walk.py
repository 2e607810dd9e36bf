"""Visits steps in dependency order while the graph is still being discovered."""

from collections import defaultdict, deque
from queue import SimpleQueue
from threading import Thread

from kiln.firing import Firing

UP_TO_DATE = {"fresh", "ran", "restored", "restore"}


class Walk:
    def __init__(self, firing: Firing, dry: bool) -> None:
        self.firing = firing
        self.visit = firing.predict if dry else firing.update
        self.on_cycle, self.held_up = ("run", "unknown") if dry else ("failed", "blocked")
        self.statuses: dict[str, str] = {}
        self.waits: dict[str, set[str]] = {}  # for each step met so far, the unsettled steps it needs
        self.waiters: defaultdict[str, set[str]] = defaultdict(set)
        self.to_examine: deque[str] = deque()
        self.released: set[str] = set()
        self.ready: deque[str] = deque()
        self.outcomes: SimpleQueue[tuple[str, str | Exception]] = SimpleQueue()

    def through(self, targets: list[str], places: int) -> dict[str, str]:
        self.to_examine.extend(targets)
        busy = 0
        while True:
            if self.to_examine:
                self._examine(self.to_examine.popleft())
            elif self.ready and busy < places:
                Thread(target=self._work, args=(self.ready.popleft(),)).start()
                busy += 1
            elif busy:
                name, outcome = self.outcomes.get()
                if isinstance(outcome, Exception):
                    raise outcome
                busy -= 1
                self._settle(name, outcome)
            elif stuck := [name for name in self.waits if name not in self.statuses]:
                for name in list(filter(self._awaits_itself, stuck)):
                    self.released.add(name)
                    self._settle(name, self.on_cycle)
            else:
                return self.statuses

    def _examine(self, name: str) -> None:
        if name in self.released:
            return
        project = self.firing.project
        needed = project.makers(self.firing.discover(project.steps[name])[0])
        self.waits[name] = {other for other in needed if other not in self.statuses}
        for other in sorted(self.waits[name]):
            self.waiters[other].add(name)
            if other not in self.waits:
                self.waits[other] = set()
                self.to_examine.append(other)
        if not self.waits[name]:
            self.released.add(name)
            if all(self.statuses[other] in UP_TO_DATE for other in needed):
                self.ready.append(name)
            else:
                self._settle(name, self.held_up)

    def _work(self, name: str) -> None:
        try:
            self.outcomes.put((name, self.visit(self.firing.project.steps[name])))
        except Exception as error:
            self.outcomes.put((name, error))

    def _settle(self, name: str, status: str) -> None:
        self.statuses[name] = status
        self.to_examine.extend(sorted(self.waiters.pop(name, ())))

    def _awaits_itself(self, name: str) -> bool:
        reached: set[str] = set()
        frontier = self.waits[name]
        while frontier:
            reached |= frontier
            frontier = {further for other in frontier for further in self.waits[other]} - reached
        return name in reached
