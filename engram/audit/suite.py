"""Tasks against each other."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from engram.audit import material
from engram.audit.documents import Document, Role
from engram.audit.parallel import map_in_order
from engram.audit.prepared import Prepared, prepare
from engram.audit.protected import Checked, Protected, canaries_of, find_canaries
from engram.audit.result import AuditResult, Finding
from engram.tasks.task import Task


def compare_tasks(
    tasks: Sequence[Task], others: Sequence[Task], roles: Sequence[Role], *, every_pair: bool
) -> AuditResult:
    """Only `tasks` are indexed, as a score for code is the same from either side."""
    ours = Protected(tasks, roles=roles, every_pair=True)  # the map shows low scores too
    starters = {task.id: material.starter_of(task) for task in others}
    their_canaries = canaries_of(others)
    files: list[tuple[Document, list[Prepared] | None]] = [
        (ours.documents[path], list(parts))
        for path, parts in groupby(ours.parts, lambda each: each.part.path)
    ]
    for task in others:
        files += [(file, None) for file in material.task_documents(task, roles) if isinstance(file, Document)]

    def check(file: tuple[Document, list[Prepared] | None]) -> Checked:
        document, parts = file
        starter = starters.get(document.task or "")
        if parts is not None or starter is None:
            checked = ours.check_parts(document, parts or [])
            checked.findings += find_canaries(document, their_canaries)
        else:
            checked = ours.check_parts(document, (prepare(part, starter) for part in document.parts()))
        # What a stage hands over is often messy on purpose, and is no part of a solution.
        unread = checked.unread if document.role == "reference" and parts is not None else []
        findings = checked.findings if every_pair else _flagged_or_closest(checked.findings)
        return replace(checked, findings=findings, unread=unread)

    result = ours.gather(map_in_order(check, files))
    references = {document.path for document, _ in files if document.role == "reference"}
    pairs: dict[tuple[str, ...], Finding] = {}
    overlap: dict[tuple[str, str], float] = {}
    for finding in result.findings:
        pairs.setdefault(tuple(sorted((finding.suspect, finding.protected))), finding)
        if finding.suspect in references and finding.protected in references:
            one, other = sorted((finding.suspect_task or "", finding.protected_task or ""))
            overlap.setdefault((one, other), finding.strongest)
    findings = [finding for finding in pairs.values() if every_pair or finding.verdict != "pass"]
    return replace(result, findings=findings, task_overlap=dict(sorted(overlap.items())))


def _flagged_or_closest(findings: list[Finding]) -> list[Finding]:
    """All that the verdict and the map need, of what would be millions of pairs."""
    by_score = sorted(findings, key=lambda finding: finding.score)
    closest = {f.protected_task: f for f in by_score if f.role == "reference" and f.verdict == "pass"}
    return [*(finding for finding in findings if finding.verdict != "pass"), *closest.values()]
