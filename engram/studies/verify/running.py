"""What is wrong with a task, as running its starter, its reference and its traps shows."""

import asyncio
from collections.abc import Coroutine
from dataclasses import dataclass, field, replace
from typing import Any

from engram.files import lay_over, read_text, scratch_folder
from engram.grading.grader import Grader
from engram.grading.verdicts import Grade
from engram.studies.verify.cores import Cores
from engram.tasks.spec import Trap
from engram.tasks.staging import as_of, only_adds_definitions
from engram.tasks.task import Task, revealed_at
from engram.tasks.workspace import git, lay_reference, lay_starter

# Just under the time for which the test kit waits on a program that hangs.
AT_ONCE_SECONDS = 55


def _first_failure(grade: Grade) -> str:
    first = grade.failures[0]
    others = "".join(f"\nalso {case.name}" for case in grade.failures[1:10])
    return f"{first.name}:\n{first.message}{others}"


@dataclass
class Trial:
    grader: Grader
    cores: Cores
    problems: list[str] = field(default_factory=list)
    reference_cpu_seconds: float | None = None

    @property
    def _expecting_failure(self) -> Grader:
        return replace(self.grader, explains=False)

    async def run(self, repeat: int) -> None:
        steps = [self._starter()]
        if self.grader.task.has_reference:
            steps += [self._reference() for _ in range(repeat)]
            steps += [self._checks_as_revealed()]
            steps += [self._trap(trap, repeat) for trap in self.grader.task.spec.traps]
        else:
            self.problems.append("it has no reference/, so nothing shows that its cases can be passed")
        for outcome in await asyncio.gather(*map(self._on_a_core, steps), return_exceptions=True):
            if outcome is not None:
                raise outcome

    async def time_reference_alone(self) -> None:
        """Work on the other cores slows a core down, so CPU time that was taken beside it runs high."""
        async with self.cores.all():
            await self._reference()

    async def _on_a_core(self, step: Coroutine[Any, Any, None]) -> None:
        try:
            async with self.cores.one:
                await step
        finally:
            step.close()

    async def _starter(self) -> None:
        task = self.grader.task
        with scratch_folder() as starter:
            lay_starter(task, starter)
            checks = await self._expecting_failure.check(starter, task.checks)
            hidden = await self._expecting_failure.grade(starter)
        failed = {revealed_at(case.name.partition("::")[0]) for case in checks.failures}
        for stage in sorted({revealed_at(check.file) for check in task.checks} - failed):
            self.problems.append(f"the starter passes the public checks of stage {stage}")
        self.problems += [
            f"the starter passes {case.name}" for case in hidden.cases if case.status == "passed"
        ]
        timed_out = any(case.status == "timeout" for case in checks.cases + hidden.cases)
        if timed_out or max(checks.slowest_seconds, hidden.slowest_seconds) > AT_ONCE_SECONDS:
            self.problems.append("the starter does not fail at once: a case waits for it until time runs out")

    async def _reference(self) -> None:
        task = self.grader.task
        with scratch_folder() as reference:
            lay_reference(task, reference)
            checks = await self.grader.check(reference, task.checks)
            hidden = await self.grader.grade(reference)
        self.reference_cpu_seconds = min(hidden.cpu_seconds, self.reference_cpu_seconds or hidden.cpu_seconds)
        if checks.failures:
            self.problems.append(f"the reference fails the public check {_first_failure(checks)}")
        if hidden.failures:
            self.problems.append(f"the reference fails {_first_failure(hidden)}")

    async def _checks_as_revealed(self) -> None:
        """The agent's copy of the checks lacks what is marked for later stages, and must work without it."""
        task = self.grader.task
        sources = [read_text(path) for path in (task.path / "checks").rglob("*.py")]
        if all(as_of(source, 1) == source for source in sources):
            return
        for stage in task.stages[:-1]:
            due = task.checks_up_to(stage.number)
            if all(only_adds_definitions(source, stage.number) for source in sources):
                due = [check for check in due if revealed_at(check.file) == stage.number]
            with scratch_folder() as scratch:
                lay_over(task.path, scratch / task.id)
                for path in (scratch / task.id / "checks").rglob("*.py"):
                    path.write_text(as_of(read_text(path), stage.number), encoding="utf-8")
                lay_reference(task, scratch / "reference")
                grader = replace(self.grader, task=Task(scratch / task.id))
                checks = await grader.check(scratch / "reference", due)
            if checks.failures:
                self.problems.append(
                    f"as revealed at stage {stage.number}, the checks fail {_first_failure(checks)}"
                )

    async def _trap(self, trap: Trap, repeat: int) -> None:
        task = self.grader.task
        patch = task.path / "traps" / f"{trap.name}.patch"
        with scratch_folder() as mistaken:
            lay_reference(task, mistaken)
            applied = git(mistaken, "apply", "--whitespace=nowarn", str(patch))
            if applied.returncode != 0:
                self.problems.append(f"trap {trap.name} does not apply: {applied.stderr.strip()}")
                return
            checks = await self.grader.check(mistaken, task.checks)
            if checks.failures:
                self.problems.append(f"trap {trap.name} fails the public check {_first_failure(checks)}")
            catchers = [case for case in task.hidden_cases if case.function in trap.caught_by]
            for _ in range(repeat):
                hidden = await self._expecting_failure.grade(mistaken, catchers)
                self.problems += [
                    f"trap {trap.name} passes {c.name}" for c in hidden.cases if c.status == "passed"
                ]
