# engram-canary-b7b6d2c5-1928-4202-9105-f96935353c44
"""Judging again just those duties that a draft can have affected, and keeping the outcome."""

from collections import deque
from typing import NamedTuple

from crewing.clocks import written
from crewing.draft import DEBRIEFING, Draft
from crewing.drift import Seconds, later, plain
from crewing.fields import Json
from crewing.ground import Body, Leg, Mark
from crewing.rules import MONTH, Duty, Logbook, body_after, is_unsound


class Breach(NamedTuple):
    crew: str
    duty: str
    rule: str


class Review:
    def __init__(self, draft: Draft, only: str | None = None) -> None:
        self.draft = draft
        self.marks: dict[tuple[str, Leg], Mark] = {}
        for crew, legs in draft.touched.items():
            if only in (None, crew):
                waiting = deque(sorted(legs, key=lambda leg: leg.key))
                while waiting:
                    self._judge_run(crew, waiting)

    def _lead_up(self, crew: str, duty: Duty) -> Logbook:
        draft = self.draft
        since = duty.report - MONTH
        duties = [duty]
        while duties[-1].release > since and (last := draft.in_line(crew, duties[-1].legs[0].key, False)):
            duties.append(Duty(draft, draft.duty_from(crew, draft.opener(crew, last))))
        logbook = Logbook()
        for earlier in reversed(duties[1:]):
            logbook.add(earlier)
        return logbook

    def _body_at(self, crew: str, logbook: Logbook, duty: Duty) -> Body:
        if not logbook.duties:
            home = self.draft.ground.home_zone(crew)
            return Body(home, home, 0)
        earlier = logbook.duties[-1]
        mark = self.marks.get((crew, earlier.legs[0])) or self.draft.ground.mark(crew, earlier.legs[0])
        assert mark is not None
        return body_after(mark.body, earlier, duty)

    def _judge_run(self, crew: str, waiting: deque[Leg]) -> None:
        """From the first waiting leg on, until no window sees a change and the body clock is as it was."""
        draft, ground = self.draft, self.draft.ground
        first = waiting[0]
        start = first if crew in draft.crew_on(first) else draft.in_line(crew, first.key, True)
        if start is None:
            waiting.clear()
            return
        duty = Duty(draft, draft.duty_from(crew, draft.opener(crew, start)))
        logbook = self._lead_up(crew, duty)
        felt_until: Seconds = 0
        while True:
            newest = None
            while waiting and waiting[0].key <= duty.legs[-1].key:
                newest = waiting.popleft()
                felt_until = later(felt_until, ground.departs(newest) + newest.block + DEBRIEFING + MONTH)
            if newest:
                felt_until = later(felt_until, duty.release + MONTH)
            body = self._body_at(crew, logbook, duty)
            stored = ground.mark(crew, duty.legs[0])
            if stored and stored.body == body and duty.report > felt_until:
                return
            logbook.add(duty)
            broken = logbook.broken_by_latest(body.zone)
            self.marks[crew, duty.legs[0]] = Mark(body, broken, is_unsound(duty.legs, broken))
            self.marks.update(((crew, leg), Mark(body, ())) for leg in duty.legs[1:])
            following = draft.in_line(crew, duty.legs[-1].key, True)
            if following is None:
                waiting.clear()
                return
            duty = Duty(draft, draft.duty_from(crew, following))
            if newest:
                # The rest after an altered duty goes by filed times, however late the next one is.
                felt_until = later(felt_until, duty.report)

    def new_breaches(self) -> list[Breach]:
        found = []
        for (crew, leg), mark in self.marks.items():
            if mark.broken:
                stored = self.draft.ground.mark(crew, leg)
                known = stored.broken if stored else ()
                found += [Breach(crew, leg.id, rule) for rule in mark.broken if rule not in known]
        return sorted(found)

    def outcome(self) -> Json:
        return {
            "breaches": [breach._asdict() for breach in self.new_breaches()],
            "moved": {leg.id: written(departs) for leg, departs in self.draft.moved.items()},
        }

    def keep(self) -> None:
        draft, ground = self.draft, self.draft.ground
        marked = [
            (crew, *leg.key, *mark.body, " ".join(mark.broken), mark.unsound)
            for (crew, leg), mark in self.marks.items()
            if draft.seated.get((crew, leg)) or mark != ground.mark(crew, leg)
        ]
        ground.db.executemany("INSERT OR REPLACE INTO seats VALUES (?, ?, ?, ?, ?, ?, ?, ?)", marked)
        ground.db.executemany(
            "DELETE FROM seats WHERE crew = ? AND planned = ? AND leg = ?",
            [(crew, *leg.key) for (crew, leg), on in draft.seated.items() if not on],
        )
        ground.db.executemany(
            "UPDATE legs SET departs = ? WHERE id = ?",
            [(plain(departs), leg.id) for leg, departs in draft.moved.items()],
        )


def work_out(draft: Draft) -> Review:
    draft.settle()
    return Review(draft)
