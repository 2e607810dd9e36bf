"""What can be asked about a scene."""

from collections import defaultdict
from fractions import Fraction
from itertools import groupby, pairwise
from typing import Any

from planner.daybook import FOR_EVER, edges
from planner.figures import ZERO, Answer, cents, plain
from planner.scene import Scene, ever_below, turning_days

ONE = Fraction(1)


def recipe(scene: Scene, part: str) -> Answer:
    return {"lines": {child: plain(quantity) for child, quantity in scene.lines(part).items()}}


def explode(scene: Scene, part: str, qty: Fraction = ONE) -> Answer:
    needed = defaultdict(Fraction, {part: qty})
    for parent in reversed(scene.below(part)):
        for child, each in scene.lines(parent).items():
            needed[child] += needed[parent] * each
    return {"bought": {item: plain(total) for item, total in needed.items() if not scene.lines(item)}}


def where(scene: Scene, part: str) -> Answer:
    content = {part: ONE}
    for user in scene.below(*scene.parts()):
        if total := sum((each * content.get(child, 0) for child, each in scene.lines(user).items()), ZERO):
            content[user] = total
    return {"used_in": {user: plain(total) for user, total in content.items() if user != part}}


def cost(scene: Scene, part: str, qty: Fraction = ONE) -> Answer:
    scene.insist_on_prices(scene.below(part))
    return {"cents": cents(qty * scene.costs(part)[part])}


def _spans(days: list[str], name: str, readings: list[Any]) -> list[Answer]:
    """Each reading holds from its day to the next."""
    spans = []
    for reading, group in groupby(zip(pairwise(days), readings, strict=False), lambda pair: pair[1]):
        stretches = [stretch for stretch, _ in group]
        end = stretches[-1][1]
        spans.append({"from": stretches[0][0], "until": None if end == FOR_EVER else end, name: reading})
    return spans


def history(scene: Scene, parent: str, child: str) -> Answer:
    days = edges(scene.book.layers[parent].get(child, []))
    quantities = [plain(scene.on(day).figure(parent, child) or ZERO) for day in days]
    return {"spans": [span for span in _spans(days, "qty", quantities) if span["qty"] != "0"]}


def _cents_if_any(costs: dict[str, Fraction], part: str) -> int | None:
    return cents(costs[part]) if part in costs else None


def trend(scene: Scene, part: str, start: str, end: str) -> Answer:
    days = turning_days(scene.book, ever_below(scene.book, part), start, end)
    return {
        "spans": _spans(
            [*days, end], "cents", [_cents_if_any(scene.on(day).costs(part), part) for day in days]
        )
    }


def price_book(scene: Scene, limit: int, after: str = "") -> Answer:
    remaining = [part for part in scene.parts() if part > after]
    page = remaining[:limit]
    costs = scene.costs(*page)
    return {
        "parts": [{"code": part, "cents": _cents_if_any(costs, part)} for part in page],
        "next": f"{scene.edition}/{scene.day}/{page[-1]}" if remaining[limit:] else None,
    }
