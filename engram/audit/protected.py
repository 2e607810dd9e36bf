"""The protected side of an audit, prepared once for any number of suspects."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from engram.audit import material
from engram.audit.code_index import CodeIndex
from engram.audit.documents import Document, Role, Unread, clean, content_key, read_all, read_file
from engram.audit.parallel import map_in_order
from engram.audit.prepared import Prepared, prepare
from engram.audit.prose import ProseIndex, Sentence, sentences
from engram.audit.result import AuditResult, Excerpt, Finding, Match
from engram.audit.scores import REVIEW, verdict_of
from engram.tasks.task import Task

_TOLD = ("stage", "private fact")  # a task's own solvers are given these
_ANSWER = re.compile(
    r"""\banswer["']?\s*=\s*(\"{3}.*?\"{3}|'{3}.*?'{3}|"(?:\\.|[^"\\])*"|'[^']*')""", re.DOTALL
)
_SHARED_STATEMENT = 4  # tasks of one suite say the same things for honest reasons

_MOST_MATCHES = 6

Suspect = Path | Document | Unread


@dataclass
class Checked:
    """What came of one suspect file."""

    findings: list[Finding] = field(default_factory=list)
    unread: list[Unread] = field(default_factory=list)
    token_only: list[str] = field(default_factory=list)


class Protected:
    """Tasks and other files, indexed. With `every_pair`, the pairs that pass are scored and reported too."""

    def __init__(
        self,
        tasks: Sequence[Task] = (),
        *,
        paths: Sequence[Path] = (),
        starters: Sequence[Path] = (),
        every_pair: bool = False,
        roles: Sequence[Role] = material.EVERYTHING,
    ) -> None:
        self._every_pair = every_pair
        given = material.given_code(starters)
        own_starters = {task.id: np.union1d(given, material.starter_of(task)) for task in tasks}
        self._starter = np.unique(np.concatenate([given, *own_starters.values()]))
        found = [file for task in tasks for file in material.task_documents(task, roles)]
        found += [file for path in paths for file in read_all(path)]
        self.documents = {file.path: file for file in found if isinstance(file, Document)}
        parts = [part for document in self.documents.values() for part in document.parts()]
        self.parts = list(
            map_in_order(lambda part: prepare(part, own_starters.get(part.task or "", given)), parts)
        )
        self.unread = [file for file in found if isinstance(file, Unread)]
        self._canaries = canaries_of(tasks)
        self._code = CodeIndex([part.prints for part in self.parts], exhaustive=every_pair)
        self._prose = ProseIndex([each for n, part in enumerate(self.parts) for each in _sentences(n, part)])

    def check_text(self, text: str, name: str = "SKILL.md") -> AuditResult:
        """`name` stands for the text in findings, and its suffix tells how to read it."""
        return self.check_texts({name: text})

    def check_texts(self, texts: Mapping[str, str]) -> AuditResult:
        return self.check([Document(name, clean(text)) for name, text in texts.items()])

    def check(self, suspects: Sequence[Suspect]) -> AuditResult:
        return self.gather(map_in_order(self._check_file, suspects))

    def gather(self, files: Iterable[Checked]) -> AuditResult:
        checked = list(files)
        findings = [finding for file in checked for finding in file.findings]
        unread = [*(each for file in checked for each in file.unread), *self.unread]
        return AuditResult(
            findings=sorted(findings, key=lambda finding: -finding.strongest),
            unread=list({file.path: file for file in unread}.values()),
            token_only=list(dict.fromkeys(path for file in checked for path in file.token_only)),
            suspect_files=len(checked),
            protected_files=len(self.documents),
        )

    def _check_file(self, suspect: Suspect) -> Checked:
        document = read_file(suspect) if isinstance(suspect, Path) else suspect
        if isinstance(document, Unread):
            return Checked(unread=[document])
        return self.check_parts(document, (prepare(part, self._starter) for part in document.parts()))

    def check_parts(self, document: Document, parts: Iterable[Prepared]) -> Checked:
        best: dict[str, tuple[float, list[Match]]] = {}
        problem, token_only = document.doubt, False
        for part in parts:
            problem, token_only = part.problem or problem, token_only or part.token_only
            for path, score, matches in self._compare(part):
                known_score, known = best.get(path, (0.0, []))
                best[path] = max(score, known_score), known + matches
        findings = list(find_canaries(document, self._canaries))
        for path in self.documents if self._every_pair else best:
            score, matches = best.get(path, (0.0, []))
            protected = self.documents[path]
            if (self._every_pair or matches) and not _is_exempt(document, protected):
                findings.append(_finding(document, protected, protected.role, score, matches))
        unread = [Unread(document.path, problem, content_key(document.text))] if problem else []
        return Checked(findings, unread, [document.path] * token_only)

    def _compare(self, suspect: Prepared) -> Iterator[tuple[str, float, list[Match]]]:
        for number, code in self._code.search(suspect.prints).items():
            ours = self.parts[number]
            if _is_exempt(suspect.part, ours.part):
                continue
            matches = [
                Match(
                    "code", round(each.score, 4), suspect.code_at(each.suspect), ours.code_at(each.protected)
                )
                for each in code.passages
            ]
            yield ours.part.path, code.score, matches
        text = suspect.part.text.replace("\\n", "  ")  # as in JSON; offsets stay as they are
        leniency = _SHARED_STATEMENT if suspect.part.role != "file" else 1
        for number, prose in self._prose.search(text, leniency=leniency).items():
            ours = self.parts[number]
            if suspect.prints.is_program and ours.prints.is_program:
                continue  # their strings were weighed with their code
            matches = [
                Match(
                    "prose", round(each.score, 4), suspect.text_at(each.suspect), ours.text_at(each.protected)
                )
                for each in (prose.echoes if prose.score >= REVIEW else ())
            ]
            yield ours.part.path, prose.score, matches


def canaries_of(tasks: Sequence[Task]) -> list[tuple[str, Document]]:
    return [
        (canary, material.definition(task)) for task in tasks if (canary := (task.spec.canary or "").strip())
    ]


def find_canaries(suspect: Document, canaries: list[tuple[str, Document]]) -> Iterator[Finding]:
    folded = " ".join(suspect.text.lower().split()) if canaries else ""
    for canary, definition in canaries:
        is_own = suspect.role != "file" and suspect.task == definition.task
        if not is_own and " ".join(canary.lower().split()) in folded:
            match = Match("canary", 1.0, _line_of(suspect, canary), _line_of(definition, canary))
            yield _finding(suspect, definition, "canary", 1.0, [match])


def _line_of(document: Document, text: str) -> Excerpt:
    line = document.text.count("\n", 0, max(0, document.text.lower().find(text.lower()))) + 1
    return Excerpt(line, line, text)


def _is_exempt(suspect: Document, protected: Document) -> bool:
    if suspect.task is not None and suspect.task == protected.task:
        return suspect.role != "file" or protected.role in _TOLD
    # Only a file with the same text can be the same file, which spares most pairs a look at the disk.
    return suspect.text == protected.text and Path(suspect.path).resolve() == Path(protected.path).resolve()


def _finding(
    suspect: Document, protected: Document, role: Role, score: float, matches: list[Match]
) -> Finding:
    score = round(score, 4)
    verdict = verdict_of(max([score, *(match.score for match in matches if match.kind == "code")]))
    return Finding(
        suspect=suspect.path,
        protected=protected.path,
        score=score,
        verdict=verdict,
        role=role,
        key="" if verdict == "pass" else content_key(suspect.text, protected.text),
        suspect_task=suspect.task,
        protected_task=protected.task,
        matches=tuple(sorted(matches, key=lambda match: -match.score)[:_MOST_MATCHES]),
    )


def _sentences(number: int, prepared: Prepared) -> Iterator[Sentence]:
    text = prepared.part.text
    if prepared.part.role == "private fact":
        for answer in _ANSWER.finditer(text):
            yield from sentences(number, text, answer.span(1), is_fact=True)
    elif prepared.prints.is_program:
        for note in prepared.notes:
            yield from sentences(number, text, note)
    else:
        yield from sentences(number, text, (0, len(text)))
