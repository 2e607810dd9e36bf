# engram-canary-ba0e813b-0945-40d6-9bd4-efe7d2408cc4
"""Bringing the staff figures into line with Walt's book."""

import re
from collections.abc import Container
from contextlib import closing
from datetime import date

from plumbing import data_dir
from watermaster import days, gauges
from watermaster.book import Book, turn_at
from watermaster.draft import Draft
from watermaster.entries import Terms
from watermaster.staff import Observation, read_observations

Figures = dict[tuple[str, int], int]
UNITS_AN_HOUR = 10194  # in hundredths, for a cubic foot a second


def _day_of(seen: Observation) -> int | None:
    try:
        return date.fromisoformat(str(seen.date)).toordinal() - (seen.clock < days.DAWN * 100)
    except ValueError:  # his program takes and lists dates such as 31 June
        return None


def _figures(observations: list[Observation], points: Container[str]) -> tuple[Figures, list[str]]:
    flows: dict[tuple[str, int], list[int]] = {}
    unmatched = set()
    open_days = range(days.first_day(), days.today() + 1)
    for seen in observations:
        point = re.sub(" +", "-", seen.gauge.lower())
        if point not in points:
            unmatched.add(seen.gauge)
        elif (day := _day_of(seen)) is not None and day in open_days:
            flows.setdefault((point, day), []).append(seen.flow)
    figures = {
        (point, day): sum(listed) * UNITS_AN_HOUR * days.hours(day) // (len(listed) * 100 * 100)
        for (point, day), listed in flows.items()
    }
    return figures, sorted(unmatched)


def mirror() -> Terms:
    folder = data_dir() / "staffbook"
    if not (folder / "GAUGES.DAT").is_file():
        return {"error": "no_staffbook"}
    # His folder is held to the end, or a slower run could put older figures over newer ones.
    with closing(Book.prepared()) as book, turn_at(folder), book.pen():
        version = book.latest()
        wanted, unmatched = _figures(read_observations(folder), book.counting("point", version))
        rows = book.sql("SELECT point, day, volume FROM figures WHERE source = ?", [gauges.STAFF])
        held = {(point, day): volume for point, day, volume in rows}
        if wanted != held:
            draft = Draft(book)
            for point, day in wanted.keys() | held.keys():
                if (volume := wanted.get((point, day))) != held.get((point, day)):
                    draft.set_figure(gauges.STAFF, point, day, volume)
            version = draft.publish()
    return {"version": version, "unmatched": unmatched}
