# engram-canary-cae06732-795b-4892-9c95-19b37ab162a3
"""The single slips that would turn a reading: an entry too many, or a wash too few."""

from collections.abc import Iterable

from lims import recalls
from lims.crossings import Crossings
from lims.fields import Fields, Json
from lims.refusals import require
from lims.store import FIRST_DESK_RANK, Store, moment_of, second_of


def overlay(size: int, spans: Iterable[tuple[int, int, int]]) -> tuple[list[int], list[int]]:
    """For each position, the bits of at least one of the half-open spans over it, and of at least two."""
    once, twice = [0] * 2 * size, [0] * 2 * size

    def lay(node: int, bits: int) -> None:
        twice[node] |= once[node] & bits
        once[node] |= bits

    for start, stop, bits in spans:
        left, right = start + size, stop + size
        while bits and left < right:
            if left & 1:
                lay(left, bits)
            if right & 1:
                lay(right - 1, bits)
            left, right = (left + 1) // 2, right // 2
    for node in range(2, 2 * size):
        twice[node] |= twice[node // 2]
        lay(node, once[node // 2])
    return once[size:], twice[size:]


def _crossings(store: Store, request: Fields, more_washes: int) -> Crossings:
    found = store.row(
        """SELECT vessel, moment, tolerance FROM readings JOIN assays ON assays.id = assay
        WHERE readings.id = ?""",
        request.name("id"),
    )
    require(found, "unknown")
    return Crossings(store, found[:2], found[2], recalls.washes_survived(store) + more_washes)


def hinges(store: Store, request: Fields) -> Json:
    past = _crossings(store, request, more_washes=1)
    bypassing, _ = overlay(
        len(past.events),
        ((one.first_gap, one.last_gap, past.arriving(one.contents, one.outlook)) for one in past.stretches),
    )
    spoiled, names = past.spoils(past.outcome), []
    for moment, event, outcome in zip(past.moments, past.events, bypassing, strict=True):
        for vessel, contents in event.before.items():
            outcome |= past.arriving(contents, event.after[vessel])
        rank = moment - moment_of(second_of(moment), FIRST_DESK_RANK)
        if rank > 0 and past.spoils(outcome) != spoiled:
            names.append(store.value("SELECT id FROM entries WHERE rank = ?", rank))
    return {"entries": sorted(names)}


def lapses(store: Store, request: Fields) -> Json:
    past = _crossings(store, request, more_washes=0)
    if not past.spoils(past.outcome):
        return {"vessels": []}
    carried = [(one, past.arriving(one.contents, one.outlook)) for one in past.stretches]
    once, twice = overlay(
        len(past.events) + 1, ((one.first_gap, one.last_gap + 1, bits) for one, bits in carried)
    )
    vessels = set()
    for one, bits in carried:
        if bits and one.vessel is not None:
            others = twice[one.first_gap] | once[one.first_gap] & ~bits
            outcome = others | past.arriving(one.contents.washed(), one.outlook)
            if not past.spoils(outcome) and past.held(outcome) == past.held(past.outcome):
                vessels.add(one.vessel)
    return {"vessels": sorted(vessels)}
