"""A run folder, for reading. Anyone may read while the one writer writes."""

import json
from functools import cached_property
from pathlib import Path

from pydantic import ValidationError

from engram.errors import InputError, explain
from engram.store.log import History, read_events
from engram.store.manifest import RUN_FORMAT, Manifest


class Run:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.manifest_path = path / "manifest.json"
        self.results_path = path / "results.csv"

    @cached_property
    def manifest(self) -> Manifest:
        try:
            stored = json.loads(self.manifest_path.read_bytes())
        except (FileNotFoundError, NotADirectoryError):
            raise InputError(f"{self.path} is not a run: it has no manifest.json.") from None
        except (ValueError, RecursionError) as error:
            raise InputError(f"{self.manifest_path} is not valid JSON: {error}.") from None
        version = stored.get("format") if isinstance(stored, dict) else None
        if isinstance(version, int) and version > RUN_FORMAT:
            raise InputError(
                f"{self.manifest_path} has format {version}, and this Engram reads up to {RUN_FORMAT}. "
                "Upgrade Engram."
            )
        try:
            return Manifest.model_validate(stored)
        except ValidationError as error:
            raise InputError(f"{self.manifest_path}: {explain(error)}.") from None

    def log_path(self, key: str) -> Path:
        return self.path / "jobs" / f"{key}.jsonl"

    def keys(self) -> list[str]:
        """The jobs that have started."""
        jobs = self.path / "jobs"
        return sorted(
            log.relative_to(jobs).as_posix().removesuffix(".jsonl") for log in jobs.rglob("*.jsonl")
        )

    def history(self, key: str) -> History:
        return History.of(read_events(self.log_path(key)))
