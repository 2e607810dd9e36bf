"""The structure as it stands on one day, in one edition."""

from collections.abc import Callable, Iterable
from fractions import Fraction

from planner.daybook import Daybook, edges, figure_on
from planner.figures import ZERO, Declined


def bottom_up(tops: Iterable[str], children: Callable[[str], Iterable[str]]) -> list[str]:
    """Everything reachable, once each, and after its children where there is no loop."""
    finished, met = [], set()
    trail = [("", iter(tops))]
    while trail:
        part, rest = trail[-1]
        if child := next((child for child in rest if child not in met), None):
            met.add(child)
            trail.append((child, iter(children(child))))
        else:
            finished.append(part)
            trail.pop()
    return finished[:-1]


def ever_below(book: Daybook, part: str) -> list[str]:
    return bottom_up([part], lambda parent: filter(book.units.__contains__, book.layers[parent]))


def turning_days(book: Daybook, parts: Iterable[str], start: str, end: str) -> list[str]:
    strokes = [stroke for part in parts for layer in book.layers[part].values() for stroke in layer]
    return [start, *(day for day in edges(strokes) if start < day < end)]


class Scene:
    def __init__(self, book: Daybook, edition: int, day: str) -> None:
        self.book, self.edition, self.day = book, edition, day

    def on(self, day: str) -> "Scene":
        return Scene(self.book, self.edition, day)

    def parts(self) -> list[str]:
        return sorted(part for part, (_, since) in self.book.units.items() if since <= self.edition)

    def require(self, *parts: str) -> None:
        if any(part not in self.book.units or self.book.units[part][1] > self.edition for part in parts):
            raise Declined("unknown_part")

    def figure(self, part: str, topic: str) -> Fraction | None:
        return figure_on(self.book.layers[part].get(topic, []), self.day, self.edition)

    def lines(self, part: str) -> dict[str, Fraction]:
        children = filter(self.book.units.__contains__, self.book.layers[part])
        return {child: quantity for child in children if (quantity := self.figure(part, child))}

    def below(self, *tops: str) -> list[str]:
        return bottom_up(tops, self.lines)

    def route(self, top: str, bottom: str) -> list[str]:
        """Some way down from one part to the other; empty if there is none."""
        onward = {bottom: ""}
        frontier, users = [bottom], self.below(top)
        for part in frontier:
            for user in users:
                if user not in onward and self.figure(user, part):
                    onward[user] = part
                    frontier.append(user)
        way = [top] if top in onward else []
        while way and way[-1] != bottom:
            way.append(onward[way[-1]])
        return way

    def lacks_price(self, part: str) -> bool:
        return self.figure(part, "price") is None and not self.lines(part)

    def costs(self, *tops: str) -> dict[str, Fraction]:
        """Of one unit of each part in them that can be costed."""
        known: dict[str, Fraction] = {}
        for part in self.below(*tops):
            lines = self.lines(part)
            if not self.lacks_price(part) and all(child in known for child in lines):
                own = self.figure(part, "price") or ZERO
                known[part] = own + sum(quantity * known[child] for child, quantity in lines.items())
        return known

    def insist_on_prices(self, parts: Iterable[str]) -> None:
        if unpriced := sorted(filter(self.lacks_price, parts)):
            raise Declined("unpriced", parts=unpriced)
