# engram-canary-cae06732-795b-4892-9c95-19b37ab162a3
"""Tubes, plates, tips and assays."""

import re

from lims.fields import Fields, Json, as_name
from lims.refusals import Refused, require
from lims.store import Store

WELL = re.compile(r"([A-Z])([1-9][0-9]?)")

Description = tuple[str, str | None, int, int]  # sort, form, height, width


def add(store: Store, request: Fields) -> Json:
    for tube in request.parts("tubes", optional=True):
        _register(store, tube.name("id"), ("tube", tube.name("form"), 0, 0))
    for plate in request.parts("plates", optional=True):
        height, width = plate.number("rows", 1, 16), plate.number("columns", 1, 24)
        _register(store, plate.name("id"), ("plate", plate.name("form"), height, width))
    for tip in request.parts("tips", optional=True):
        _register(store, tip.name("id"), ("tip", None, 0, 0))
    for assay in request.parts("assays", optional=True):
        name, cutoff = assay.name("id"), assay.number("cutoff")
        store.run("INSERT OR IGNORE INTO assays (id, cutoff) VALUES (?, ?)", (name, cutoff))
        require(store.value("SELECT cutoff FROM assays WHERE id = ?", name) == cutoff, "conflict")
    return {}


def _register(store: Store, name: str, description: Description) -> None:
    if not store.run("INSERT OR IGNORE INTO labware VALUES (?, ?, ?, ?, ?)", (name, *description)).rowcount:
        require(Shelf(store).describe(name) == description, "conflict")


def well_name(plate: str, row: int, column: int) -> str:
    return f"{plate}:{chr(ord('A') + row)}{column + 1}"


class Shelf:
    """Looks labware up, each piece once."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._seen: dict[str, Description] = {}

    def describe(self, name: str) -> Description:
        if name not in self._seen:
            found = self._store.row("SELECT sort, form, height, width FROM labware WHERE id = ?", name)
            require(found, "unknown")
            self._seen[name] = found
        return self._seen[name]

    def vessel(self, name: str, *other_sorts: str) -> str:
        """The name, if it is that of a tube, a well or labware of one of the other sorts."""
        piece, colon, position = name.partition(":")
        as_name(piece)
        if not colon:
            require(self.describe(piece)[0] in ("tube", *other_sorts), "unknown")
            return name
        well = WELL.fullmatch(position)
        if not well:
            raise Refused("invalid")
        _, _, height, width = self.describe(piece)
        require(ord(well[1]) - ord("A") < height and int(well[2]) <= width, "unknown")
        return name

    def piece(self, name: str, sort: str) -> str:
        require(self.describe(name)[0] == sort, "unknown")
        return name

    def assay(self, name: str) -> str:
        require(self._store.row("SELECT 1 FROM assays WHERE id = ?", name), "unknown")
        return name

    def form(self, vessel: str) -> str | None:
        return self.describe(vessel.partition(":")[0])[1]

    def spread(self, name: str) -> list[str]:
        """A plate's wells, or else the vessel itself."""
        if ":" in name:
            return [name]
        _, _, height, width = self.describe(name)
        return [well_name(name, row, column) for row in range(height) for column in range(width)] or [name]

    def neighbours(self, plate: str) -> list[tuple[str, str]]:
        """Each pair of wells that share a wall, in both orders."""
        _, _, height, width = self.describe(plate)
        return [
            (well_name(plate, row, column), well_name(plate, row + down, column + across))
            for row in range(height)
            for column in range(width)
            for down, across in ((0, 1), (1, 0), (0, -1), (-1, 0))
            if 0 <= row + down < height and 0 <= column + across < width
        ]
