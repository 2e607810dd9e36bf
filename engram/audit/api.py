"""The audit's entry points.

audit_folder("bank", select("transfer")).verdict

protected = Protected(select("transfer"))  # once
protected.check_text(draft, "SKILL.md").verdict  # many times
"""

from collections.abc import Sequence
from pathlib import Path

from engram.audit.documents import Role, Unread, list_files
from engram.audit.material import EVERYTHING
from engram.audit.protected import Protected
from engram.audit.result import AuditResult, Finding
from engram.audit.runs import is_run, run_contents
from engram.audit.suite import compare_tasks
from engram.audit.waivers import read_waivers, waive
from engram.shipped_data import shipped
from engram.tasks.task import Task

__all__ = ["AuditResult", "Finding", "Protected", "Unread", "audit_folder", "audit_tasks", "suite_waivers"]


def audit_folder(
    path: Path | str, against: Sequence[Task] | Protected, *, waivers: Path | str | None = None
) -> AuditResult:
    """A bank, a run, any other folder or one file, against all that the tasks keep from an agent."""
    reasons, path = read_waivers(waivers), Path(path)
    suspects = list(run_contents(path) if is_run(path) else list_files(path))
    protected = against if isinstance(against, Protected) else Protected(against)
    return waive(protected.check(suspects), reasons)


def suite_waivers() -> Path | None:
    path = shipped("tasks") / "audit-waivers.toml"
    return path if path.is_file() else None


def audit_tasks(
    tasks: Sequence[Task],
    others: Sequence[Task] = (),
    *,
    waivers: Path | str | None = None,
    references_only: bool = False,
    every_pair: bool = False,
) -> AuditResult:
    """Overlap of `tasks` with each other and with `others`, in both directions, once for a pair of files.

    One of `others` that has the id of one of `tasks` is taken for another version of it, and left out.
    """
    reasons = read_waivers(waivers)
    ids = {task.id for task in tasks}
    others = [task for task in others if task.id not in ids]
    roles: Sequence[Role] = ["reference"] if references_only else EVERYTHING
    return waive(compare_tasks(tasks, others, roles, every_pair=every_pair), reasons)
