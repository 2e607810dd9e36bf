"""The format of task.toml."""

from typing import Annotated, Literal, Self

from pydantic import Field, PositiveFloat, PositiveInt, StringConstraints, field_validator, model_validator

from engram.events import Record

TASK_FORMAT = 1
NAME_PATTERN = r"^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$"
Name = Annotated[str, StringConstraints(pattern=NAME_PATTERN)]
Split = Literal["learning", "transfer"]


class Fact(Record):
    """Settles a decision that the stage's text names and leaves open."""

    id: Annotated[str, StringConstraints(pattern=r"^F\d+$")]
    stage: PositiveInt
    question: str
    answer: str


class Trap(Record):
    """The reference with one plausible mistake, in traps/NAME.patch."""

    name: Name
    capability: str
    mistake: str
    caught_by: list[str] = Field(min_length=1)


class TaskSpec(Record):
    format: int = TASK_FORMAT
    title: str
    summary: str = ""
    domain: str = ""
    kind: Literal["tool", "service", "daemon", "library"] = "tool"
    split: Split = "transfer"  # so that a task is protected from banks unless it says otherwise
    capabilities: list[str] = Field(default_factory=list)
    persona: str = "staff-engineer"
    stages: list[Name] = Field(min_length=1)
    rounds: PositiveInt = 5  # the most turns that a stage may take
    facts: list[Fact] = Field(default_factory=list)
    traps: list[Trap] = Field(default_factory=list)
    canary: str | None = None

    command: list[str] = Field(default=["python3", "main.py"], min_length=1)
    build: str | None = None  # a shell command, run in the copy that is about to be tested
    toolchain: list[str] = Field(default_factory=list)  # folders to mount, read-only
    env: dict[str, str] = Field(default_factory=dict)
    imports_submission: bool = False
    case_seconds: PositiveFloat = 600

    @field_validator("format")
    @classmethod
    def _is_readable(cls, version: int) -> int:
        if version != TASK_FORMAT:
            raise ValueError(f"this Engram reads task format {TASK_FORMAT}, not {version}; upgrade Engram")
        return version

    @field_validator("kind", "split", mode="before")
    @classmethod
    def _ignores_case(cls, word: object) -> object:
        return word.strip().lower() if isinstance(word, str) else word

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        for fact in self.facts:
            if fact.stage > len(self.stages):
                raise ValueError(f"fact {fact.id} is in stage {fact.stage}, and there are {len(self.stages)}")
        for kind, names in (("fact", [f.id for f in self.facts]), ("trap", [t.name for t in self.traps])):
            if repeated := {name for name in names if names.count(name) > 1}:
                raise ValueError(f"{kind} {min(repeated)} is there twice")
        return self
