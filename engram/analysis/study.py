"""What a report is made from, whether it came from runs, a table or Harbor's jobs."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

import pandas as pd

from engram.analysis.metrics import Metric
from engram.errors import InputError
from engram.measures.row import UNMEASURED
from engram.settings import BASELINE, PLACEBO
from engram.store.keys import Slot
from engram.store.manifest import Contrast
from engram.store.run import Run

_CONTROL = re.compile(r"control|none|vanilla|base|(no|without)([-_ ].*|skills?|bank|memory)?", re.IGNORECASE)


class Caveat(NamedTuple):
    label: str  # a few words, for the ledger
    text: str  # whole sentences, for the report


@dataclass
class Details:
    """Tidy frames from the events. Each row names its task, arm and repeat. Empty for outside data."""

    steps: pd.DataFrame = field(default_factory=pd.DataFrame)  # step, context_tokens
    fill: pd.DataFrame = field(default_factory=pd.DataFrame)  # source, characters
    skills: pd.DataFrame = field(default_factory=pd.DataFrame)  # skill, opened, step, by
    cases: pd.DataFrame = field(default_factory=pd.DataFrame)  # case, capability, passed


@dataclass
class Study:
    sources: list[str]
    table: pd.DataFrame  # a row per trajectory of a compared arm; unknown is NaN
    arms: list[str]
    metrics: list[Metric]  # those that get a verdict
    primary: Contrast | None = None  # as fixed before the run
    caveats: list[Caveat] = field(default_factory=list)
    is_calibration: bool = False
    unit: str = "task"  # the column whose values are the independent pairs
    task_name: str = "task"  # or "prompt", in a series
    learning: pd.DataFrame = field(default_factory=pd.DataFrame)  # the trajectories that made the bank
    details: Details = field(default_factory=Details)
    making_cost_usd: dict[str, float | None] = field(default_factory=dict)  # by arm
    runs: list[Run] = field(default_factory=list)
    logs: dict[Slot, tuple[Run, Slot]] = field(default_factory=dict)  # where each row's events are
    transcripts: dict[Slot, str] = field(default_factory=dict)  # packed for the page, if asked for

    @property
    def unit_name(self) -> str:
        return self.task_name if self.unit == "task" else "series"

    @property
    def measured(self) -> pd.DataFrame:
        return self.table[~self.table["outcome"].isin(UNMEASURED)]

    @property
    def control(self) -> str | None:
        """The arm whose name says that it has no bank."""
        if self.primary and self.primary.versus in self.arms:
            return self.primary.versus
        if BASELINE in self.arms:
            return BASELINE
        return next((arm for arm in self.arms if _CONTROL.fullmatch(arm)), None)

    def versus(self, asked: str | None) -> str:
        if asked is None:
            return self.control or self.arms[0]
        alike = [arm for arm in self.arms if arm.casefold() == asked.casefold()]
        if not alike:
            arms = ", ".join(self.arms)
            raise InputError(f"--versus {asked}: {listed(self.sources)} has no such arm. Choose from {arms}.")
        return asked if asked in alike else alike[0]

    def primary_contrast(self, versus: str) -> Contrast | None:
        """Where none was fixed beforehand: the first metric, for the first bank against the control."""
        if self.primary:
            return self.primary
        control = self.control or versus
        others = sorted((arm for arm in self.arms if arm != control), key=lambda arm: arm == PLACEBO)
        if not others or not self.metrics:
            return None
        return Contrast(arm=others[0], versus=control, metric=self.metrics[0].name)


def listed(names: Iterable[object], most: int = 5) -> str:
    words = [str(name) for name in names]
    if len(words) > most:
        words = [*words[:most], f"{len(words) - most:,} more"]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def counted(number: int, noun: str) -> str:
    plural = noun if noun.endswith("s") else re.sub(r"y$", "ie", noun) + "s"
    return f"{number:,} {noun if number == 1 else plural}"
