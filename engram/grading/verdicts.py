"""From the collectors' lines to one result for each scheduled case."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from engram.events import CaseResult
from engram.tasks.cases import Case

Line = dict[str, Any]


@dataclass(frozen=True)
class Grade:
    cases: list[CaseResult]
    cpu_seconds: float = 0.0
    slowest_seconds: float = 0.0

    @property
    def failures(self) -> list[CaseResult]:
        return [case for case in self.cases if case.status != "passed"]

    @property
    def passed(self) -> int:
        return len(self.cases) - len(self.failures)

    @property
    def score(self) -> float:
        return self.passed / len(self.cases)


def results_of(cases: Sequence[Case], lines: Sequence[Line]) -> list[CaseResult]:
    """A case passes only when every one of its rows was seen to pass. Silence is an error."""
    rows = Counter(name for line in lines for name in line.get("collected", ()))
    done = Counter(line["case"] for line in lines if line.get("row_done"))
    broken = {line["broken"]: line["message"] for line in lines if "broken" in line}
    faults = {line["case"]: line for line in reversed(lines) if line.get("status", "passed") != "passed"}

    def result(case: Case) -> CaseResult:
        if case.name in faults:
            status, message = faults[case.name]["status"], faults[case.name]["message"]
        elif done[case.name] == rows[case.name] > 0:
            status, message = "passed", ""
        else:
            status, message = "error", broken.get(case.file, "the case did not run to its end")
        # A lone surrogate from a program's output could not be written to a log.
        message = message.encode(errors="replace").decode()
        return CaseResult(name=case.name, capability=case.capability, status=status, message=message)

    return [result(case) for case in cases]
