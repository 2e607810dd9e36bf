# engram-canary-b8f4667f-556c-4222-9814-94a8d32f69b2
"""All that the hall knows. A write notes whom it touched, and `settle` draws the consequences."""

from collections import Counter, defaultdict
from itertools import count

from examhall.exams import Exam
from examhall.fleet import Fleet
from examhall.intakes import College
from examhall.logins import Login, joined
from examhall.past import ERA, Past, as_of
from examhall.receipts import Notary
from examhall.refusals import known
from examhall.staff import Person, Staff
from examhall.stopwatch import Room, Stopwatch, Timing


class Sitting:
    def __init__(self, login: Login, exam: Exam, room: str, watch: Stopwatch, revision: int) -> None:
        self.name = login.name
        self.login = login
        self.exam = exam
        self.room = room
        self.watch = watch
        self.claims: Counter[str] = Counter()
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
        self.colleges: dict[str, tuple[Exam, College]] = {}
        self.keystrokes = count()  # orders typed answers, whatever name they are under
        self._logins: dict[str, Login] = {}
        self.staff = Staff()
        self.fleet = Fleet()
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

    def login(self, name: str) -> Login:
        if name not in self._logins:
            self._logins[name] = Login(name)
        return self._logins[name]

    def settle(self, now: int) -> None:
        self.fleet.line_up()
        self._follow_desks()
        for name in self.touched:
            if name in self.sittings:
                self._reconsider(self.sittings[name])
        self.touched.clear()
        while self.stirred:
            self.stirred.pop().admissions.settle(self.coming)
        self.arrivals.append(now)
        ERA.writing = self.coming

    def _follow_desks(self) -> None:
        """Touch whoever held the ticks concerned where they were, and whoever holds them where they are."""
        while self.fleet.news:
            (boot, name), reported = self.fleet.news.popitem()
            login = self.login(name)
            login.set_turn(boot.label, boot.trails[name], boot.spread(boot.turn_of(name)))
            if not login.is_lent:
                self.touched.add(name)
                continue
            runs = joined(reported)
            with as_of(self.revision):
                before = [boot.spread(ticks) for ticks in runs]
            for stretch in joined([*before, *map(boot.spread, runs)]):
                self.touched |= login.holders(*stretch)

    def _reconsider(self, sitting: Sitting) -> None:
        timing = sitting.watch.timing()
        sitting.timing.becomes(self.coming, timing)
        sitting.watch.occupy_rooms(timing.deadline)
        answers = sitting.login.counting(sitting.exam.marks, timing.running)
        sitting.exam.mark(sitting.name, answers, sitting.bans > 0, self.coming)
        self.stirred.add(sitting.exam)
