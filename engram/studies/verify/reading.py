"""What is wrong with a task, as far as its files alone can tell."""

from collections import Counter
from collections.abc import Iterator, Sized
from typing import NamedTuple

from engram.files import files_in
from engram.tasks.capabilities import CAPABILITIES, DOMAIN
from engram.tasks.task import Task, revealed_at
from engram.users.personas import persona_of


class Standard(NamedTuple):
    stages: int
    requirements: int
    hidden_cases: int
    facts: int
    traps: int
    cpu_seconds: int  # the most that the hidden cases may take the reference


STANDARDS = {"learning": Standard(5, 40, 35, 3, 3, 30), "transfer": Standard(8, 110, 90, 8, 8, 120)}
CASES_PER_CAPABILITY = 3


def inconsistencies(task: Task) -> Iterator[str]:
    """These bind every task. One with no numbered requirements need not cite any."""
    for stage in task.stages:
        if stage.requirements != [f"R{stage.number}.{n}" for n in range(1, len(stage.requirements) + 1)]:
            yield f"stage {stage.number}'s requirements must be numbered in order, from R{stage.number}.1"
    yield from _citation_problems(task)
    persona_of(task)
    functions = {case.function for case in task.hidden_cases}
    for trap in task.spec.traps:
        if not (task.path / "traps" / f"{trap.name}.patch").is_file():
            yield f"traps/{trap.name}.patch is missing"
        for name in sorted(set(trap.caught_by) - functions):
            yield f"trap {trap.name} names {name}, which is not a hidden case"
    for name in files_in(task.path / "traps"):
        if name.removesuffix(".patch") not in [trap.name for trap in task.spec.traps]:
            yield f"traps/{name} is not in task.toml"
    for case in task.hidden_cases:
        if case.capability not in (DOMAIN, *task.spec.capabilities):
            yield f"{case.name} has the capability {case.capability}, which the task does not list"
    if task.spec.canary:
        for part in ("stages", "starter", "checks"):
            for name in _carriers(task, part):
                yield f"{part}/{name} holds the canary, and agents see that file"


def _citation_problems(task: Task) -> Iterator[str]:
    known = [*task.requirements, *(fact.id for fact in task.spec.facts)]
    cited = {id for case in task.hidden_cases for id in case.cites}
    if uncovered := [id for id in known if id not in cited]:
        yield f"no hidden case cites {', '.join(uncovered)}"
    for case in task.hidden_cases:
        if task.requirements and not case.cites:
            yield f"{case.name} cites no requirement"
        if unknown := [id for id in case.cites if id not in known]:
            yield f"{case.name} cites {', '.join(unknown)}, which the task does not state"
    for check in task.checks:
        stage = revealed_at(check.file)
        revealed = [id for earlier in task.stages[:stage] for id in earlier.requirements]
        if stage > len(task.stages):
            yield f"checks/{check.file} belongs to no stage"
        if task.requirements and not check.cites:
            yield f"the check {check.name} cites no requirement in its docstring"
        if early := [id for id in check.cites if id not in revealed]:
            yield f"the check {check.name} cites {', '.join(early)}, which is private or not yet revealed"


def _carriers(task: Task, part: str) -> list[str]:
    canary = (task.spec.canary or "").encode()
    return [name for name in files_in(task.path / part) if canary in (task.path / part / name).read_bytes()]


def shortfalls(task: Task) -> Iterator[str]:
    """These bind the shipped suite alone."""
    spec = task.spec
    sizes: list[Sized] = [task.stages, task.requirements, task.hidden_cases, spec.facts, spec.traps]
    for what, least, items in zip(Standard._fields, STANDARDS[task.split], sizes, strict=False):
        if len(items) < least:
            yield f"it has {len(items)} {what.replace('_', ' ')}, and the standard asks for {least}"
    counts = Counter(case.capability for case in task.hidden_cases)
    for capability in spec.capabilities:
        if capability not in CAPABILITIES:
            yield f"{capability} is not one of the suite's capabilities"
        if counts[capability] < CASES_PER_CAPABILITY:
            yield f"{capability} has {counts[capability]} hidden cases, and needs {CASES_PER_CAPABILITY}"
        if capability not in [trap.capability for trap in spec.traps]:
            yield f"{capability} has no trap"
    checked = {revealed_at(check.file) for check in task.checks}
    for stage in task.stages:
        if stage.number not in checked:
            yield f"stage {stage.number} has no public checks"
    if task.split == "transfer":
        for part in ("reference", "hidden"):
            marked = _carriers(task, part) if spec.canary else []
            if bare := [
                name for name in files_in(task.path / part) if name.endswith(".py") and name not in marked
            ]:
                yield f"{part}/{bare[0]} carries no canary"
