"""How an agent tells its seat of time that is not coding time."""

from dataclasses import dataclass, field

from engram.events import Interval


@dataclass
class Clock:
    left_out: list[Interval] = field(default_factory=list)  # a program's start-up, or its hang at the end
    doubtful_since: float | None = None  # the time since may yet be left out, so no budget is charged for it
