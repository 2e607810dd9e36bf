# engram-canary-cae06732-795b-4892-9c95-19b37ab162a3
"""What an entry may say, and what it comes to in single vessels."""

from lims.fields import Fields, Json
from lims.labware import Shelf
from lims.refusals import Refused, require

# The ways in which one vessel's contents get into another.
POURED, PICKED_UP, GIVEN_OFF, SPLASHED = range(4)


def checked(entry: Fields, shelf: Shelf) -> Json:
    """The entry's known fields in a fixed order, without its id and time."""
    kind = entry.text("kind")
    body: Json = {"kind": kind}
    if kind == "fill":
        body["vessel"] = shelf.vessel(entry.text("vessel"))
        body["sample"] = entry.name("sample")
        body["ul"] = entry.number("ul")
    elif kind == "dose":
        body["vessel"] = shelf.vessel(entry.text("vessel"), "plate")
        body["lot"] = entry.name("lot")
        body["ul"] = entry.number("ul")
    elif kind == "pour":
        body["from"] = shelf.vessel(entry.text("from"))
        body["to"] = shelf.vessel(entry.text("to"))
        body["ul"] = entry.number("ul")
        require(body["from"] != body["to"])
        if entry.has("tip"):
            body["tip"] = shelf.piece(entry.name("tip"), "tip")
    elif kind == "wash":
        body["vessel"] = shelf.vessel(entry.text("vessel"), "plate", "tip")
    elif kind == "spill":
        body["plate"] = shelf.piece(entry.name("plate"), "plate")
    elif kind == "read":
        body["vessel"] = shelf.vessel(entry.text("vessel"))
        body["assay"] = shelf.assay(entry.name("assay"))
        body["control"] = entry.switch("control")
    else:
        raise Refused("invalid")
    return body


class Effects:
    """The rows that stand for an entry. All of its contacts happen at once."""

    def __init__(self, body: Json, moment: int, shelf: Shelf) -> None:
        self.contacts: list[tuple[str, int, str, int]] = []  # target, moment, source, way
        self.additions: list[tuple[str, int, str | None, str | None]] = []  # vessel, moment, sample, lot
        self.washes: list[tuple[str, int]] = []
        self.movements: list[tuple[str, int, int]] = []  # vessel, moment, microlitres gained
        self.draws: list[tuple[str, int]] = []
        kind = body["kind"]
        if kind == "pour":
            self._pour(body, moment)
        elif kind == "spill":
            self.contacts = [(one, moment, other, SPLASHED) for one, other in shelf.neighbours(body["plate"])]
        elif kind == "wash":
            self.washes = [(vessel, moment) for vessel in shelf.spread(body["vessel"])]
        else:
            for vessel in shelf.spread(body["vessel"]):
                self.additions.append((vessel, moment, body.get("sample"), body.get("lot")))
                self.movements.append((vessel, moment, body["ul"]))

    def _pour(self, body: Json, moment: int) -> None:
        source, target = body["from"], body["to"]
        self.contacts.append((target, moment, source, POURED))
        self.movements = [(source, moment, -body["ul"]), (target, moment, body["ul"])]
        self.draws.append((source, moment))
        if tip := body.get("tip"):
            for vessel in (source, target):
                self.contacts.append((vessel, moment, tip, GIVEN_OFF))
                self.contacts.append((tip, moment, vessel, PICKED_UP))

    def altered(self) -> list[tuple[str, int]]:
        """Where and when contents change. Being drawn from is no such change."""
        return [row[:2] for row in self.contacts] + [row[:2] for row in self.additions] + self.washes
