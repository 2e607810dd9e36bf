"""The value of the shelves, and the months in which it was booked."""

from datetime import date, timedelta
from fractions import Fraction

from planner.figures import Answer, Declined, apportion
from planner.scene import Scene

COLUMNS = ("opening", "restated", "volume", "rates", "closing")


def _valuation(scene: Scene, costed_on: str | None = None) -> dict[str, int]:
    shelves = {part: stock for part in scene.parts() if (stock := scene.figure(part, "stock"))}
    scene.insist_on_prices(scene.below(*shelves))
    costs: dict[str, Fraction] = scene.costs(*shelves)
    if costed_on:
        costs |= scene.on(costed_on).costs(*shelves)
    return apportion({part: stock * costs[part] for part, stock in shelves.items()})


def value(scene: Scene) -> Answer:
    parts = _valuation(scene)
    return {"parts": parts, "cents": sum(parts.values())}


def close(today: Scene, month: str) -> Answer:
    closed = today.book.closed
    if month in closed:
        return closed[month]
    if month >= today.day[:7]:
        raise Declined("too_early")
    first = date.fromisoformat(f"{month}-01")
    eve = str(first - timedelta(1))
    month_end = today.on(str((first + timedelta(31)).replace(day=1) - timedelta(1)))
    if closed and eve[:7] not in closed:
        raise Declined("out_of_turn")
    closing = middle = _valuation(month_end)
    opening, old = {}, {}
    if closed:
        opening = {part: row["closing"] for part, row in closed[eve[:7]]["parts"].items()}
        old, middle = _valuation(today.on(eve)), _valuation(month_end, eve)
    rows = {}
    for part in today.parts():
        a, b, c, d = (valuation.get(part, 0) for valuation in (opening, old, middle, closing))
        if a or b or c or d:
            rows[part] = dict(zip(COLUMNS, (a, b - a, c - b, d - c, d), strict=True))
    total = {column: sum(row[column] for row in rows.values()) for column in COLUMNS}
    booked = {"edition": today.edition, "parts": rows, "total": total}
    today.book.write({"month": month, "booked": booked})
    return booked
