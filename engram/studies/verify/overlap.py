"""The audit's part in a proof: no reference shares a solution with another."""

from collections.abc import Sequence
from pathlib import Path

from engram.audit.api import audit_tasks, suite_waivers
from engram.errors import InputError
from engram.tasks.catalogue import shipped_folders
from engram.tasks.task import Task

Notes = dict[str, list[str]]


def overlaps(tasks: Sequence[Task]) -> tuple[Notes, Notes]:
    """Problems and remarks by task id, from comparing the tasks with each other and with the shipped ones."""
    problems: Notes = {task.id: [] for task in tasks}
    remarks: Notes = {task.id: [] for task in tasks}
    others = []
    for id, folder in shipped_folders().items():
        try:
            others.append(Task(folder))
        except InputError:
            for notes in remarks.values():
                notes.append(f"it was not compared with {id}, which does not load")
    result = audit_tasks(tasks, others, waivers=suite_waivers(), references_only=True)
    for finding in result.findings:
        for id in problems.keys() & {finding.suspect_task, finding.protected_task}:
            if finding.waived:
                remarks[id].append(f"waived ({finding.waived}): {finding}")
            elif finding.verdict == "reject":
                problems[id].append(f"solutions overlap: {finding}")
            else:
                remarks[id].append(f"worth a look, and no bar to the proof: {finding}")
    for file in result.unread:
        for task in tasks:
            if not file.waived and (Path.cwd() / file.path).is_relative_to(task.path):
                remarks[task.id].append(f"not audited in full: {file}")
    return problems, remarks
