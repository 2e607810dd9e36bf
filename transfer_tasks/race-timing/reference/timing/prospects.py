# engram-canary-58ceb31d-5be1-448f-b8cb-53a04d0f3bf2
"""The places that open protests leave possible.

Knots do not affect each other's times, so each is tried alone. Within one there is no short cut: a
disqualification takes one runner out, and may free several who were behind them.
"""

from collections.abc import Iterator
from functools import cache
from itertools import compress, product

from timing.fields import Json
from timing.history import EVERYONE
from timing.jury import Protest
from timing.scoring import Scorer, held_back

Times = dict[int, int | None]


class Knot:
    def __init__(self, scorer: Scorer, bib: int) -> None:
        self._scorer = scorer
        self.runners = {member: scorer.roster.runner(member) for member in scorer.jury.knot(bib)}
        self.present: Times = {member: scorer.now.time(scorer.now.result(member)) for member in self.runners}
        self.outcomes = list(self._try_all())

    def _try_all(self) -> Iterator[Times]:
        @cache
        def own_time(bib: int, upheld: tuple[Protest, ...]) -> int | None:
            return self._scorer.own_time(self.runners[bib], list(upheld))

        protests = {bib: self._scorer.jury.about(bib) for bib in self.runners}
        undecided = [p for about in protests.values() for p in about if p.verdict == "open"]
        for choices in product((False, True), repeat=len(undecided)):
            chosen = set(compress(undecided, choices))
            times: Times = {}
            for bib, about in protests.items():
                upheld = tuple(p for p in about if p.verdict == "upheld" or p in chosen)
                times[bib] = held_back(own_time(bib, upheld), upheld, times.get)
            yield times

    def _ahead(self, times: Times, time: int, group: str) -> int:
        return sum(
            other is not None and other < time and group in (EVERYONE, self.runners[bib].group)
            for bib, other in times.items()
        )

    def gains(self, outcomes: list[Times], time: int, group: str) -> list[int]:
        """For each outcome, how many more of the knot than now are ahead of that time."""
        present = self._ahead(self.present, time, group)
        return [self._ahead(times, time, group) - present for times in outcomes]


def prospects(scorer: Scorer, bib: int) -> Json:
    own, others = Knot(scorer, bib), []
    seen = set(own.runners)
    for member in scorer.jury.runners_with("open"):
        if member not in seen:
            others.append(Knot(scorer, member))
            seen.update(others[-1].runners)
    by_time: dict[int, list[Times]] = {}
    for times in own.outcomes:
        if (time := times[bib]) is not None:
            by_time.setdefault(time, []).append(times)

    def span(group: str) -> list[int] | None:
        places = []
        for time, outcomes in by_time.items():
            gains = [own.gains(outcomes, time, group)]
            gains += [knot.gains(knot.outcomes, time, group) for knot in others]
            place = scorer.now.ranking(group).place(time)
            places += [place + sum(map(min, gains)), place + sum(map(max, gains))]
        return [min(places), max(places)] if places else None

    return {
        "version": scorer.now.version,
        "place": span(EVERYONE),
        "group_place": span(own.runners[bib].group),
        "may_drop_out": any(times[bib] is None for times in own.outcomes),
    }
