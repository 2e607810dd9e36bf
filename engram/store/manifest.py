"""What a run folder says about itself."""

from datetime import datetime
from typing import Literal

from pydantic import Field, JsonValue

from engram.events import Record
from engram.settings import Settings

RUN_FORMAT = 1


class TaskEntry(Record):
    id: str
    split: Literal["learning", "transfer"]
    folder: str  # content hash of the run's own copy
    source: str | None = None  # where it came from; None for a shipped task
    stages: int
    capabilities: list[str] = Field(default_factory=list)
    toolchain: list[str] = Field(default_factory=list)  # folders that every node must have


class BankEntry(Record):
    folder: str  # content hash of the run's own copy
    skills: list[str]
    audit: Literal["pass", "review", "reject"] | None = None
    waived: list[str] = Field(default_factory=list)  # the reason given for each waived finding
    making_cost_usd: float | None = None


class Contrast(Record):
    arm: str
    versus: str
    metric: str


class Manifest(Record):
    format: int = RUN_FORMAT
    study: Literal["run", "evaluate", "distill", "memory"]
    created: datetime
    settings: Settings
    versions: dict[str, str]  # of Engram, Python, Ray and the agent's program
    tasks: list[TaskEntry]
    arms: list[str]
    banks: dict[str, BankEntry] = Field(default_factory=dict)  # by arm
    primary: Contrast | None = None  # fixed before the first trajectory
    study_settings: dict[str, JsonValue] = Field(default_factory=dict)

    @property
    def is_calibration(self) -> bool:
        """The reference agent proves the suite and the harness, and measures no model."""
        return self.settings.agent == "reference"
