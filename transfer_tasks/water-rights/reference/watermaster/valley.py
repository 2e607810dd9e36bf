# engram-canary-ba0e813b-0945-40d6-9bd4-efe7d2408cc4
"""Keeping districts worked out. Seepage only ever reaches later slugs, so all of them go in slug order."""

import heapq
import json
from collections import Counter
from contextlib import nullcontext

from watermaster import days
from watermaster.atlas import Atlas
from watermaster.book import Book
from watermaster.days import Span
from watermaster.district import District
from watermaster.slugs import Outcome

# What is fed may differ beyond its horizon, so from here on it is worked out apart from older versions.
BRANCH = """
WITH RECURSIVE fed(number) AS (
    SELECT value FROM json_each(?2) UNION
    SELECT target FROM fed CROSS JOIN feeds ON source = number
    CROSS JOIN districts ON id = target WHERE until > ?1
)
INSERT OR IGNORE INTO horizons
SELECT number, ?1, (SELECT horizon FROM horizons WHERE district = number ORDER BY version DESC LIMIT 1)
FROM fed
"""


class Valley:
    def __init__(self, book: Book, version: int) -> None:
        self.book, self.version, self.atlas = book, version, Atlas(book, version)
        self._opened: dict[int, District] = {}

    def _district(self, number: int) -> District:
        if number not in self._opened:
            self._opened[number] = District(self.book, number, self.version)
        return self._opened[number]

    def _source(self, right: str) -> District:
        return self._district(self.atlas.place("right", right).district)

    def _work(self, district: District, slug: int) -> Outcome:
        if not district.springs:
            return district.work(slug, {})
        seepage: Counter[str] = Counter()
        for right, (point, percents) in district.springs.items():
            source, so_far = self._source(right), 0
            for delay, percent in enumerate(percents, 1):
                if percent and slug - delay >= days.first_day():
                    taken = source.stored(slug - delay).accounts[right].taken
                    seepage[point] += taken * (so_far + percent) // 100 - taken * so_far // 100
                so_far += percent
        return district.work(slug, dict(+seepage))

    def through(self, number: int, day: int) -> District:
        """Ready to be read up to the day."""
        district = self._district(number)
        if district.horizon() < day + district.basin.longest_lead:
            with nullcontext() if self.book.link.in_transaction else self.book.pen():
                self._extend(district, day + district.basin.longest_lead)
        return district

    def _extend(self, wanted: District, goal: int) -> None:
        due: dict[District, range] = {}
        waiting = [(wanted, goal)]
        for district, last in waiting:
            if district not in due and (slugs := range(district.horizon() + 1, last + 1)):
                due[district] = slugs
                waiting += [(self._source(right), last - 1) for right in district.springs]
        for slug in range(min((slugs.start for slugs in due.values()), default=goal), goal + 1):
            for district, slugs in due.items():
                if slug in slugs:
                    district.keep(slug, self._work(district, slug))
        for district, slugs in due.items():
            district.move_horizon(slugs[-1])

    def rework(self, touched: dict[int, list[Span]]) -> None:
        """In a new version, redo those slugs, and whatever follows from any that comes out otherwise."""
        self.book.sql(BRANCH, [self.version, json.dumps(list(touched))])
        waiting: list[tuple[int, int]] = []
        for number, spans in touched.items():
            horizon = self._district(number).horizon()
            for low, high in days.merged(spans):
                waiting += [
                    (slug, number) for slug in range(max(low, days.first_day()), min(high, horizon) + 1)
                ]
        waiting.sort()
        done = None
        while waiting:
            slug, number = turn = heapq.heappop(waiting)
            district = self._district(number)
            if turn == done or slug > district.horizon():
                continue
            done, was, outcome = turn, district.stored(slug), self._work(district, slug)
            if outcome == was:
                continue
            district.keep(slug, outcome)
            heapq.heappush(waiting, (slug + 1, number))
            for name, right in district.basin.rights.items():
                if "seeps" in right and outcome.accounts[name].taken != was.accounts[name].taken:
                    point, percents = right["seeps"]
                    for delay in range(1, len(percents) + 1):
                        heapq.heappush(waiting, (slug + delay, self.atlas.place("point", point).district))
