# engram-canary-b8f4667f-556c-4222-9814-94a8d32f69b2
"""All that the hall knows. A write notes whom it touched, and `settle` draws the consequences."""

from collections import defaultdict

from examhall.bodies import BLANK
from examhall.exams import Exam
from examhall.fleet import Fleet
from examhall.past import Past
from examhall.receipts import Notary
from examhall.refusals import known
from examhall.staff import Person, Staff
from examhall.stopwatch import Room, Stopwatch, Timing
from examhall.trails import PAPER, TYPED, Trail, counting


class Sitting:
    def __init__(self, name: str, exam: Exam, room: str, watch: Stopwatch, revision: int) -> None:
        self.name = name
        self.exam = exam
        self.room = room
        self.watch = watch
        self.typed = Trail(TYPED)
        self.bans = 0
        self.timing = Past(revision, Timing([], watch.start))


class Hall:
    def __init__(self) -> None:
        self.arrivals: list[int] = []  # when each revision was made
        self.touched: set[str] = set()
        self.stirred: set[Exam] = set()
        self.exams: dict[str, Exam] = {}
        self.sittings: dict[str, Sitting] = {}
        self.rooms: defaultdict[str, Room] = defaultdict(Room)
        self.staff = Staff()
        self.fleet = Fleet(self.touched)
        self.notary = Notary()

    @property
    def revision(self) -> int:
        return len(self.arrivals)

    @property
    def coming(self) -> int:
        """The revision that the write in hand will get."""
        return len(self.arrivals) + 1

    def sitting_for(self, person: Person, name: str) -> Sitting:
        sitting = known(self.sittings, name)
        person.must_have(sitting.room)
        return sitting

    def trails_of(self, sitting: Sitting) -> list[Trail]:
        trails = [sitting.typed, *self.fleet.trails.get(sitting.name, ())]
        if sheet := sitting.exam.sheets.get(sitting.name):
            paper = Trail(PAPER)
            for question, letter in zip(sitting.exam.marks, sheet.letters, strict=False):
                if letter != BLANK:
                    paper.add(question, sheet.at, letter)
            trails.append(paper)
        return trails

    def settle(self, now: int) -> None:
        self.fleet.line_up()
        for name in self.touched:
            if name in self.sittings:
                self._reconsider(self.sittings[name])
        self.touched.clear()
        while self.stirred:
            self.stirred.pop().admissions.settle(self.coming)
        self.arrivals.append(now)

    def _reconsider(self, sitting: Sitting) -> None:
        timing = sitting.watch.timing()
        sitting.timing.becomes(self.coming, timing)
        sitting.watch.occupy_rooms(timing.deadline)
        answers = counting(self.trails_of(sitting), sitting.exam.marks, timing.running)
        sitting.exam.mark(sitting.name, answers, sitting.bans > 0, self.coming)
        self.stirred.add(sitting.exam)
