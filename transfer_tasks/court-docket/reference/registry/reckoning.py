# engram-canary-0ee08769-f01f-4e38-9534-5dbecfcadfbf
"""The days of one item after one batch, for all callers at once.

To count with an item hidden is to count with it struck, so no caller needs a court of their own.
Callers who start from the same days are counted together.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

from registry.audiences import EVERYBODY, Audience, Split, add, pooled
from registry.chains import Chains
from registry.counting import NEVER, NO_DAYS, STRUCK, Calendar, Stretch, due_day, filing_day, stayed_days
from registry.ledger import Ledger
from registry.papers import Item

Days = Split[Any]  # of days for an entry or a deadline, and of stretches for a stay
Lookup = Callable[[str, int], Days]


class Reckoned(NamedTuple):
    days: Days
    counted: set[Stretch]  # where a closure could change them


def reckon(
    ledger: Ledger, chains: Chains, days_of: Lookup, id: str, batch: int, hidden: Audience
) -> Reckoned:
    item = ledger.item(id, batch)
    assert item is not None
    seeing = 0 if item["struck"] else ~hidden
    result = Reckoned({}, set())
    add(result.days, NO_DAYS if item["kind"] == "stay" else STRUCK, ~seeing)
    if not seeing:
        return result
    calendar = ledger.calendar(batch)
    if item["kind"] == "stay":
        bounds = (
            days_of(item[end], batch) if item[end] else {NEVER: EVERYBODY} for end in ("begins", "ends")
        )
        _stay(result, seeing, *bounds)
    elif item["kind"] == "entry":
        day, counted = filing_day(item, ledger.zone(id, batch), calendar)
        result.days[day] = seeing
        result.counted.add(counted)
    else:
        anchors = pooled(days_of(anchor, batch) for anchor in item["from"])
        stays = pooled(days_of(stay, batch) for stay in chains.causes_at(id, batch).difference(item["from"]))
        _deadline(result, item, _starts(item, anchors, seeing), stays, calendar)
    return result


def _stay(result: Reckoned, seeing: Audience, begins: Split[int], ends: Split[int]) -> None:
    for first, with_first in begins.items():
        if audience := seeing & with_first:
            for last, with_last in ends.items():
                add(result.days, stayed_days(first, last), audience & with_last)


def _starts(deadline: Item, anchors: dict[int, Audience], seeing: Audience) -> Split[int]:
    starts: Split[int] = {}
    for day in sorted(anchors, reverse=deadline["pick"] == "latest"):
        if day != STRUCK:
            add(starts, day, seeing & anchors[day])
            seeing &= ~anchors[day]
    add(starts, NEVER, seeing)
    return starts


def _deadline(
    result: Reckoned, deadline: Item, starts: Split[int], stays: dict[Stretch, Audience], calendar: Calendar
) -> None:
    groups: list[tuple[Audience, int, list[Stretch]]] = [(who, start, []) for start, who in starts.items()]
    for stretch, bound in stays.items():
        if stretch != NO_DAYS:
            groups = [
                (part, start, held)
                for who, start, others in groups
                for part, held in ((who & bound, [*others, stretch]), (who & ~bound, others))
                if part
            ]
    for who, start, held in groups:
        day, counted = due_day(deadline, start, held, calendar)
        add(result.days, day, who)
        result.counted.add(counted)
