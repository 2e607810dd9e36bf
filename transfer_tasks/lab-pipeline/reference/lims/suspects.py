# engram-canary-cae06732-795b-4892-9c95-19b37ab162a3
"""Which lots would explain an assay's failed controls."""

from collections import defaultdict
from collections.abc import Iterator

from lims.covers import tally
from lims.fields import Fields, Json
from lims.labware import Shelf
from lims.store import Store
from lims.survey import Survey


def suspects(store: Store, request: Fields) -> Json:
    failed, vouched = _weigh_controls(store, Shelf(store).assay(request.name("assay")))
    suspected = {
        control: frozenset(lot for lot, second in doses.items() if second > vouched.get(lot, -1))
        for control, doses in sorted(failed.items())
    }
    incidents = [
        {"controls": controls, **tally(suspected[control] for control in controls)._asdict()}
        for controls in _incidents(suspected)
    ]
    return {
        "unexplained": [control for control, lots in suspected.items() if not lots],
        "incidents": incidents,
        "vouched": {lot: vouched.get(lot) for incident in incidents for lot in incident["lots"]},
    }


def _weigh_controls(store: Store, assay: str) -> tuple[dict[str, dict[str, int]], dict[str, int]]:
    """The latest dose of each lot in each failed control, and the latest in any that passed."""
    controls = store.rows(
        """SELECT id, vessel, moment, finding FROM readings
        WHERE assay = ? AND control = 1 AND finding IN ('high', 'low')""",
        assay,
    )
    survey = Survey(store, [(vessel, moment) for _, vessel, moment, _ in controls])
    failed: dict[str, dict[str, int]] = {}
    vouched: dict[str, int] = {}
    for control, vessel, moment, finding in controls:
        contents = survey.found[vessel, moment]
        if contents.held:
            continue
        doses = survey.latest_doses(contents)
        if finding == "high":
            failed[control] = doses
        else:
            for lot, second in doses.items():
                vouched[lot] = max(second, vouched.get(lot, second))
    return failed, vouched


def _incidents(suspected: dict[str, frozenset[str]]) -> Iterator[list[str]]:
    controls_of = defaultdict(list)
    for control, lots in suspected.items():
        for lot in lots:
            controls_of[lot].append(control)
    placed: set[str] = set()
    for first, lots in suspected.items():
        if first in placed or not lots:
            continue
        incident, waiting = {first}, list(lots)
        while waiting:
            for control in controls_of.pop(waiting.pop(), ()):
                if control not in incident:
                    incident.add(control)
                    waiting += suspected[control]
        placed |= incident
        yield sorted(incident)
