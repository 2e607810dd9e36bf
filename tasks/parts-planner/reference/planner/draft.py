"""An edition in the making. It is painted onto the daybook in memory, and wiped off again at the end."""

from fractions import Fraction
from itertools import pairwise

from planner.daybook import FOR_EVER, Daybook, Stroke, edges, figure_on, topmost
from planner.figures import Answer, Declined
from planner.scene import Scene, ever_below, turning_days
from plumbing import now


class Draft(Scene):
    def __init__(self, book: Daybook) -> None:
        self._moment = now()
        super().__init__(book, len(book.recorded) + 1, str(self._moment.date()))
        self._new_parts: dict[str, str] = {}
        self._strokes: list[Stroke] = []

    def introduce(self, part: str, unit: str) -> None:
        if part not in self.book.units:
            self._new_parts[part] = unit
        if self.book.units.setdefault(part, (unit, self.edition))[0] != unit:
            raise Declined("conflict")

    def set(self, part: str, topic: str, figure: Fraction | None, start: str = "", end: str = "") -> None:
        start = start or self.day
        if topic != "price":
            figure = figure or None
        if not end:
            layer = self.book.layers[part].get(topic, [])
            before = figure_on(layer, start, self.edition)
            later = (day for day in edges(layer) if day > start)
            end = next((day for day in later if figure_on(layer, day, self.edition) != before), FOR_EVER)
        self._strokes.append(Stroke(self.edition, part, topic, start, end, figure))
        self.book.paint(self._strokes[-1])

    def revert(self, edition: int) -> None:
        if not 0 < edition < self.edition:
            raise Declined("unknown_edition")
        for layer in [layer for topics in self.book.layers.values() for layer in topics.values()]:
            for start, end in pairwise(edges(layer)):
                top = topmost(layer, start, self.edition)
                if top and top.edition == edition:
                    self.set(top.part, top.topic, figure_on(layer, start, edition - 1), start, end)

    def _loops(self) -> list[tuple[str, list[str]]]:
        """The first that each new line is in, with its day."""
        found = []
        for _, parent, child, start, end, figure in self._strokes:
            if figure and child in self.book.units and parent in (suspects := ever_below(self.book, child)):
                for day in turning_days(self.book, suspects, start, end):
                    if self.on(day).figure(parent, child) and (way := self.on(day).route(child, parent)):
                        found.append((day, [parent, *way]))
                        break
        return found

    def publish(self) -> Answer:
        if loops := self._loops():
            day, path = min(loops)
            raise Declined("cycle", on=day, path=path)
        self.book.write({"at": self._moment.isoformat(), "parts": self._new_parts, "strokes": self._strokes})
        return {"edition": self.edition}

    def wipe(self) -> None:
        """If it was published, the next turn reads it back from the file."""
        for stroke in self._strokes:
            topics = self.book.layers[stroke.part]
            topics[stroke.topic].pop()
            if not topics[stroke.topic]:
                del topics[stroke.topic]
        for part in self._new_parts:
            del self.book.units[part]
