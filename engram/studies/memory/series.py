"""A series of prompts on one repository, as a folder: prompts.yaml, and a subfolder per prompt with files."""

from pathlib import Path
from typing import Annotated, Literal, Self

import yaml
from pydantic import BeforeValidator, Field, PositiveInt, StringConstraints, ValidationError, model_validator

from engram.errors import InputError, explain
from engram.events import Record
from engram.files import read_text
from engram.tasks.cases import Case, find_cases
from engram.tasks.spec import Name

SERIES_FORMAT = 1
SHIPPED_SERIES = Path(__file__).with_name("fastapi_series")
MAX_PROMPTS = 500
MAX_NESTING = 10

Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
Kind = Annotated[
    Literal["investigation", "implementation", "debugging", "planning"],
    BeforeValidator(lambda word: word.strip().lower() if isinstance(word, str) else word),
]


class KeyPoint(Record):
    """What a right answer knows, and the words in the source that bear it out."""

    fact: Text
    file: Text
    quote: Text


class Prompt(Record):
    id: Name
    session: PositiveInt
    kind: Kind
    text: Text
    key: list[KeyPoint] = Field(min_length=1)
    builds_on: list[Name] = Field(default_factory=list)
    stale: Text | None = None  # the earlier finding that is false by now, and what is true


class SeriesFile(Record):
    format: int = SERIES_FORMAT
    prompts: list[Prompt] = Field(min_length=1, max_length=MAX_PROMPTS)

    @model_validator(mode="after")
    def _is_in_order(self) -> Self:
        if self.format != SERIES_FORMAT:
            raise ValueError(f"this Engram reads format {SERIES_FORMAT}, not {self.format}; upgrade Engram")
        seen: list[str] = []
        session = 1
        for prompt in self.prompts:
            if prompt.id in seen:
                raise ValueError(f"prompt {prompt.id} is there twice")
            if prompt.session < session:
                raise ValueError(
                    f"prompt {prompt.id} is in session {prompt.session}, after session {session}"
                )
            if unknown := set(prompt.builds_on) - set(seen):
                raise ValueError(
                    f"prompt {prompt.id} builds on {min(unknown)}, which is not an earlier prompt"
                )
            seen.append(prompt.id)
            session = prompt.session
        return self


class Series:
    def __init__(self, path: Path) -> None:
        self.file = path / "prompts.yaml" if path.is_dir() else path
        self.folder = self.file.parent
        try:
            self.prompts = SeriesFile.model_validate(_read_yaml(self.file)).prompts
        except ValidationError as error:
            raise InputError(f"{self.file}: {explain(error)}. docs/memory.md lists the keys.") from None

    def prompt(self, id: str) -> Prompt:
        return next(prompt for prompt in self.prompts if prompt.id == id)

    def change(self, prompt: Prompt) -> Path | None:
        """What the harness does to the repository before the prompt: a planted bug, or a trap for memory."""
        return _if_there(self.folder / prompt.id / "change.patch")

    def reference(self, prompt: Prompt) -> Path | None:
        return _if_there(self.folder / prompt.id / "reference.patch")

    def cases(self, prompt: Prompt) -> list[Case]:
        return find_cases(self.folder / prompt.id)

    @property
    def requirements(self) -> Path | None:
        return _if_there(self.folder / "requirements.txt")

    def check_whole(self) -> None:
        for prompt in self.prompts:
            folder = self.folder / prompt.id
            tested, solved = bool(self.cases(prompt)), bool(self.reference(prompt))
            if (tested or solved or prompt.kind in ("implementation", "debugging")) and not (
                tested and solved
            ):
                raise InputError(f"{folder} needs both hidden tests (test_*.py) and a reference.patch.")


def _if_there(path: Path) -> Path | None:
    return path if path.is_file() else None


def _read_yaml(path: Path) -> object:
    text = read_text(path)
    try:
        depth = 0
        for event in yaml.parse(text, yaml.BaseLoader):
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            if depth > MAX_NESTING or isinstance(event, yaml.AliasEvent):
                raise InputError(
                    f"{path} has an alias, or more than {MAX_NESTING} levels. Write it out plainly."
                )
        # Every value stays text, so that `id: 01` and `quote: no` mean what they say.
        return yaml.load(text, yaml.BaseLoader)
    except yaml.YAMLError as error:
        raise InputError(f"{path} is not valid YAML: {' '.join(str(error).split())}.") from None
