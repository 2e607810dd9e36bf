# engram-canary-b8f4667f-556c-4222-9814-94a8d32f69b2
"""One exam's marks and league table.

A score is the exam's `base` plus the script's own `points`. A regrade puts its commonest change into
the base, and so leaves most scripts, and their order, alone.
"""

from collections import Counter
from typing import NamedTuple

from examhall import tree
from examhall.admissions import Admissions
from examhall.bodies import BLANK, CHOICES, NewExam
from examhall.past import Kept, Past
from examhall.register import Register


class Script(NamedTuple):
    answers: dict[str, str]
    points: int
    banned: bool


class Table(NamedTuple):
    base: int
    order: tree.Tree  # of (-points, sitting)

    def rank(self, points: int) -> int:
        return 1 + tree.count_below(self.order, -points)


class Sheet(NamedTuple):
    at: int
    letters: str


class Exam:
    marks = Kept[dict[str, dict[str, int]]]()

    def __init__(self, terms: NewExam, revision: int) -> None:
        self.name = terms["id"]
        self.budget = terms["budget"]
        self.marks = {question["id"]: question["marks"] for question in terms["questions"]}
        self.scripts: dict[str, Past[Script]] = {}
        self.table = Past(revision, Table(0, None))
        self.admissions = Admissions()
        self.sheets: dict[str, Sheet] = {}
        self._register = Register()  # of the points of ranked sittings
        self._choosers: dict[str, dict[str, set[str]]] = {
            question: {choice: set() for choice in CHOICES} for question in self.marks
        }

    def worth(self, question: str, choice: str) -> int:
        return self.marks[question].get(choice, 0)

    def mark(self, sitting: str, answers: dict[str, str], banned: bool, revision: int) -> None:
        before = self.scripts[sitting].now.answers if sitting in self.scripts else {}
        score = 0
        for question, choosers in self._choosers.items():
            choice = answers.get(question, BLANK)
            choosers[before.get(question, BLANK)].discard(sitting)
            choosers[choice].add(sitting)
            score += self.worth(question, choice)
        self._file(sitting, Script(answers, score - self.table.now.base, banned), revision)

    def regrade(self, question: str, marks: dict[str, int], revision: int) -> None:
        gains = {choice: marks.get(choice, 0) - self.worth(question, choice) for choice in CHOICES}
        self.marks = self.marks | {question: marks}
        crowds: Counter[int] = Counter()
        for choice, sittings in self._choosers[question].items():
            crowds[gains[choice]] += len(sittings)
        usual = crowds.most_common(1)[0][0]
        self.table.becomes(revision, Table(self.table.now.base + usual, self.table.now.order))
        for choice, sittings in self._choosers[question].items():
            if gains[choice] == usual:
                continue
            for sitting in sittings:
                answers, points, banned = self.scripts[sitting].now
                self._file(sitting, Script(answers, points + gains[choice] - usual, banned), revision)

    def _file(self, sitting: str, script: Script, revision: int) -> None:
        old_key = None
        if sitting in self.scripts:
            old_key = self.admissions.applicants[sitting].key
            self.scripts[sitting].becomes(revision, script)
        else:
            self.scripts[sitting] = Past(revision, script)
        key = None if script.banned else (-script.points, sitting)
        if key == old_key:
            return
        base, order = self.table.now
        if old_key:
            order = tree.minus(order, old_key)
        if key:
            order = tree.plus(order, key)
        self.table.becomes(revision, Table(base, order))
        self.admissions.set_key(sitting, key)
        self._register.enter(sitting, script.points if key else None, revision)

    def amendments(self, earlier: int, later: int) -> list[dict[str, str | int | None]]:
        bases = {revision: self.table.at_or(revision, Table(0, None)).base for revision in (earlier, later)}

        def result(sitting: str, revision: int) -> int | None:
            script = self.scripts[sitting].at_or(revision, None)
            return None if script is None or script.banned else bases[revision] + script.points

        return [
            {"sitting": sitting, "was": result(sitting, earlier), "now": result(sitting, later)}
            for sitting in self._register.differing(earlier, later, bases[later] - bases[earlier])
        ]
