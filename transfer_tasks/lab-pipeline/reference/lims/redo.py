# engram-canary-cae06732-795b-4892-9c95-19b37ab162a3
"""The best use of the kits and of what is left: a flow from kits, through calls, to vessels."""

from collections import defaultdict
from typing import NamedTuple

from lims import volumes
from lims.cones import Downstream
from lims.fields import Fields, Json
from lims.labware import Shelf
from lims.network import SINK, SOURCE, Network
from lims.refusals import require
from lims.shares import Shares
from lims.store import DUSK, Store
from lims.survey import Contents, Survey

DEAD_VOLUME = 5
HIGHEST_PRICE = 20


class Kit(NamedTuple):
    assays: set[str]
    tests: int


class Leftover(NamedTuple):
    vessel: str
    form: str
    portions: int
    contents: Contents


def _kits(request: Fields, shelf: Shelf) -> dict[str, Kit]:
    kits: dict[str, Kit] = {}
    for kit in request.parts("kits"):
        require(kit.name("id") not in kits)
        kits[kit.name("id")] = Kit(set(map(shelf.assay, kit.names("assays"))), kit.number("count"))
    return kits


def _prices(request: Fields, shelf: Shelf) -> dict[tuple[str, str], int]:
    table, prices = request.part("prices"), {}
    for assay in table.names_of_fields():
        by_form = table.part(shelf.assay(assay))
        for form in by_form.names_of_fields():
            prices[assay, form] = by_form.number(form, 0, HIGHEST_PRICE)
    return prices


def _leftovers(store: Store, shelf: Shelf, samples: set[str], portion: int) -> dict[str, list[Leftover]]:
    """By sample, the vessels that hold it alone and can give a portion."""
    query = "SELECT vessel, moment FROM additions WHERE sample = ?"
    fills = [fill for sample in samples for fill in store.rows(query, sample)]
    portions = {
        vessel: count
        for vessel in sorted(Downstream(store, fills, washes_crossed=0).vessels)
        if (count := (volumes.left_in(store, vessel) - DEAD_VOLUME) // portion) > 0
    }
    survey = Survey(store, [(vessel, DUSK) for vessel in portions])
    leftovers = defaultdict(list)
    for vessel, count in portions.items():
        contents = survey.found[vessel, DUSK]
        if contents.held.bit_count() == 1:
            leftover = Leftover(vessel, shelf.form(vessel) or "", count, contents)
            leftovers[survey.samples(contents.held)[0]].append(leftover)
    return leftovers


class Allocation:
    def __init__(self, kits: dict[str, Kit], calls: int) -> None:
        self._network = network = Network()
        # A job outweighs all prices together, and an urgent job all other jobs together.
        self._job_worth = HIGHEST_PRICE * calls + 1
        self._urgency_worth = self._job_worth * (calls + 1)
        self._assay_nodes: dict[str, int] = defaultdict(network.node)
        self._vessel_nodes: dict[str, int] = {}
        self._supplies: list[tuple[int, str, str]] = []  # arc, kit, assay
        self._options: list[tuple[int, Json, int]] = []  # arc, job, price
        for name, kit in kits.items():
            node = network.node()
            network.arc(SOURCE, node, kit.tests)
            for assay in sorted(kit.assays):
                self._supplies.append((network.arc(node, self._assay_nodes[assay], kit.tests), name, assay))

    def want(self, sample: str, assay: str, urgent: bool, sources: list[tuple[Leftover, int]]) -> None:
        network = self._network
        node = network.node()
        network.arc(self._assay_nodes[assay], node, 1, 0 if urgent else self._urgency_worth)
        for leftover, price in sources:
            if leftover.vessel not in self._vessel_nodes:
                self._vessel_nodes[leftover.vessel] = network.node()
                network.arc(self._vessel_nodes[leftover.vessel], SINK, leftover.portions)
            arc = network.arc(node, self._vessel_nodes[leftover.vessel], 1, price)
            self._options.append((arc, {"sample": sample, "assay": assay, "vessel": leftover.vessel}, price))

    def best(self) -> tuple[list[Json], int]:
        self._network.fill(reward=self._urgency_worth + self._job_worth)
        tests: dict[str, list[str]] = defaultdict(list)
        for arc, kit, assay in self._supplies:
            tests[assay] += [kit] * self._network.carried(arc)
        chosen = [(job, price) for arc, job, price in self._options if self._network.carried(arc)]
        return [{**job, "kit": tests[job["assay"]].pop()} for job, _ in chosen], sum(
            price for _, price in chosen
        )


def plan(store: Store, request: Fields) -> Json:
    shelf = Shelf(store)
    kits, prices = _kits(request, shelf), _prices(request, shelf)
    urgent = set(request.names("urgent", optional=True))
    wanted = store.rows(
        """SELECT sample, assay, tolerance, parts
        FROM calls INDEXED BY calls_to_redo CROSS JOIN assays ON id = assay WHERE call = 'redo'"""
    )
    leftovers = _leftovers(store, shelf, {sample for sample, *_ in wanted}, request.number("portion", 1))
    limited = {sample for sample, _, _, parts in wanted if parts}
    mixture = Shares(store, [(one.vessel, DUSK) for sample in limited for one in leftovers.get(sample, ())])
    allocation = Allocation(kits, len(wanted))
    for sample, assay, tolerance, parts in wanted:
        sources = [
            (leftover, prices[assay, leftover.form])
            for leftover in leftovers.get(sample, ())
            if (assay, leftover.form) in prices
            and not leftover.contents.spoils(tolerance)
            and not (parts and mixture.faint((leftover.vessel, DUSK), [sample], parts))
        ]
        allocation.want(sample, assay, sample in urgent, sources)
    jobs, cost = allocation.best()
    met = {(job["sample"], job["assay"]) for job in jobs}
    unmet = [{"sample": sample, "assay": assay} for sample, assay, *_ in wanted if (sample, assay) not in met]
    return {"jobs": jobs, "unmet": unmet, "cost": cost}
