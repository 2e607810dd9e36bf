"""All that was ever entered: a file with one line for each edition or closed month."""

import fcntl
import json
import os
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

from planner.figures import Answer

FOR_EVER = "never"  # sorts after every day


class Stroke(NamedTuple):
    """Paints a figure over some days. The topic is a child's code, or `price`, `stock` or `lot`."""

    edition: int
    part: str
    topic: str
    start: str
    end: str
    figure: Fraction | None


class Daybook:
    def __init__(self, path: Path) -> None:
        self.recorded: list[str] = []  # when each edition was made
        self.units: dict[str, tuple[str, int]] = {}  # with the edition that introduced the part
        self.layers: dict[str, dict[str, list[Stroke]]] = defaultdict(dict)
        self.closed: dict[str, Answer] = {}
        self._file = path.open("a+b")
        self._read_up_to = 0

    @contextmanager
    def turn(self) -> Iterator[None]:
        """Shut other runs out, and catch up with what they wrote."""
        fcntl.flock(self._file, fcntl.LOCK_EX)
        try:
            self._file.seek(self._read_up_to)
            for line in self._file.readlines():
                if line.endswith(b"\n"):
                    self._learn(json.loads(line))
                    self._read_up_to += len(line)
                else:
                    self._file.truncate(self._read_up_to)  # its writer was killed
            yield
        finally:
            fcntl.flock(self._file, fcntl.LOCK_UN)

    def write(self, entry: Answer) -> None:
        self._file.write(json.dumps(entry, default=str).encode() + b"\n")
        self._file.flush()
        os.fdatasync(self._file)

    def paint(self, stroke: Stroke) -> None:
        self.layers[stroke.part].setdefault(stroke.topic, []).append(stroke)

    def _learn(self, entry: Answer) -> None:
        if "month" in entry:
            self.closed[entry["month"]] = entry["booked"]
            return
        self.recorded.append(entry["at"])
        self.units.update({part: (unit, len(self.recorded)) for part, unit in entry["parts"].items()})
        for *place, figure in entry["strokes"]:
            self.paint(Stroke._make([*place, figure and Fraction(figure)]))


def topmost(strokes: list[Stroke], day: str, edition: int) -> Stroke | None:
    return next((s for s in reversed(strokes) if s.edition <= edition and s.start <= day < s.end), None)


def figure_on(strokes: list[Stroke], day: str, edition: int) -> Fraction | None:
    stroke = topmost(strokes, day, edition)
    return stroke.figure if stroke else None


def edges(strokes: list[Stroke]) -> list[str]:
    return sorted({day for stroke in strokes for day in (stroke.start, stroke.end)})
