"""build.json, and the graph that it declares."""

import json
from graphlib import CycleError, TopologicalSorter
from os.path import normpath
from pathlib import Path
from typing import Any


class Refusal(Exception):
    def __init__(self, error: str, **details: object) -> None:
        self.report = {"error": error, **details}


def inside(path: object) -> str:
    tidy = normpath(path) if isinstance(path, str) else "."
    if tidy.split("/")[0] in ("", ".", "..") or "\0" in tidy:
        raise ValueError(f"not a path in the project: {path!r}")
    return tidy


class Step:
    def __init__(self, name: str, entry: dict[str, Any]) -> None:
        groups = entry["out"], entry.get("in", []), entry.get("lists", [])
        if not (isinstance(entry["run"], str) and groups[0] and all(type(g) is list for g in groups)):
            raise ValueError(f"{name} has the wrong shape")
        self.name = name
        self.command: str = entry["run"]
        self.outputs, self.inputs, self.lists = (sorted(set(map(inside, group))) for group in groups)


class Project:
    def __init__(self) -> None:
        try:
            entries = json.loads(Path("build.json").read_bytes())["steps"]
            self.steps = {name: Step(name, entry) for name, entry in entries.items()}
        except (OSError, ValueError, KeyError, TypeError, AttributeError):
            raise Refusal("bad-file") from None
        self.maker = {path: step.name for step in self.steps.values() for path in step.outputs}
        if len(self.maker) < sum(len(step.outputs) for step in self.steps.values()):
            raise Refusal("clash")
        declared = {name: self.makers(step.inputs + step.lists) for name, step in self.steps.items()}
        try:
            TopologicalSorter(declared).prepare()
        except CycleError as cycle:
            raise Refusal("cycle", steps=cycle.args[1][1:]) from None

    def makers(self, paths: list[str]) -> set[str]:
        return {self.maker[path] for path in paths if path in self.maker}

    def chosen(self, names: list[str]) -> list[str]:
        if set(names) - self.steps.keys():
            raise Refusal("no-step")
        return names or list(self.steps)
