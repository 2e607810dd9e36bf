"""The audit as one page that needs no network and runs no script."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import jinja2

from engram.audit import scores
from engram.audit.result import AuditResult
from engram.audit.side_by_side import rows
from engram.tasks.task import Task

MOST_SHOWN = 100


class Square(NamedTuple):
    """One learning task against one transfer task."""

    capabilities: list[str]
    score: float


def audit_page(result: AuditResult, subject: str, suite: Sequence[Task] = ()) -> str:
    learning = [task for task in suite if task.split == "learning"]
    transfer = [task for task in suite if task.split == "transfer"]

    def square(one: Task, other: Task) -> Square:
        shared = [name for name in one.spec.capabilities if name in other.spec.capabilities]
        return Square(shared, result.task_overlap.get((min(one.id, other.id), max(one.id, other.id)), 0.0))

    environment = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    template = environment.from_string(Path(__file__).with_name("page.html").read_text(encoding="utf-8"))
    return template.render(
        result=result,
        subject=subject,
        flagged=[finding for finding in result.findings if finding.verdict != "pass"],
        passing=[finding for finding in result.findings if finding.verdict == "pass"],
        columns=[task.id for task in transfer],
        grid={one.id: [square(one, other) for other in transfer] for one in learning},
        most=MOST_SHOWN,
        rows=rows,
        scores=scores,
    )
