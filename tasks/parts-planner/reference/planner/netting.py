"""Plans: quantities flow down the structure, and money flows back up."""

from collections import defaultdict
from fractions import Fraction
from typing import NamedTuple

from planner.figures import ZERO, Answer, apportion, plain
from planner.scene import Scene


class Need(NamedTuple):
    gross: Fraction
    taken: Fraction
    order: Fraction
    spare: Fraction


def _net(scene: Scene, part: str, gross: Fraction) -> Need:
    taken = min(gross, scene.figure(part, "stock") or ZERO)
    lot = scene.figure(part, "lot") or Fraction(scene.book.units[part][0] == "ea")
    spare = (taken - gross) % lot if lot else ZERO
    return Need(gross, taken, gross - taken + spare, spare)


def plan(scene: Scene, *demands: tuple[str, Fraction]) -> Answer:
    gross: dict[str, Fraction] = defaultdict(Fraction)
    for part, quantity in demands:
        scene.require(part)
        gross[part] += quantity
    demanded, needs = dict(gross), {}
    for part in reversed(scene.below(*demanded)):
        if gross[part]:
            needs[part] = _net(scene, part, gross[part])
            for child, each in scene.lines(part).items():
                gross[child] += each * needs[part].order
    scene.insist_on_prices(part for part, need in needs.items() if need.order)
    outlays = {part: need.order * (scene.figure(part, "price") or 0) for part, need in needs.items()}

    rate: dict[str, Fraction] = defaultdict(Fraction)  # what a taker pays for one unit
    unsold = ZERO
    for part, need in reversed(needs.items()):
        if need.order:
            pool = outlays[part] + need.order * sum(
                each * rate[child] for child, each in scene.lines(part).items()
            )
            unsold += pool * need.spare / need.order
            rate[part] = pool * (1 - need.spare / need.order) / need.gross
    charges = {part: quantity * rate[part] for part, quantity in demanded.items()}

    shares = apportion(outlays)
    rows = {
        part: dict(zip(Need._fields, map(plain, need), strict=True), cents=shares[part])
        for part, need in needs.items()
    }
    return {"parts": rows, "cents": sum(shares.values()), "charges": apportion({**charges, "spare": unsold})}
