"""The syntax of calendar files."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from almanac.problems import Problem

CONTENT_LINE = re.compile(r'([^;:"]*)((?:"[^"]*"|[^":])*):(.*)', re.DOTALL)
PARAMETER = re.compile(r';([^=;]*)=("[^"]*"|[^;]*)')


class Property(NamedTuple):
    value: str
    zone: str | None


@dataclass
class Component:
    kind: str
    line: int
    properties: dict[str, list[Property]] = field(default_factory=dict)

    def __contains__(self, name: str) -> bool:
        return name in self.properties

    def __getitem__(self, name: str) -> Property:
        return self.properties.get(name, [Property("", None)])[-1]

    def text(self, name: str) -> str:
        return re.sub(r"\\([nN,;\\])", lambda hit: "\n" if hit[1] in "nN" else hit[1], self[name].value)


def unfolded(content: bytes) -> Iterator[tuple[int, str]]:
    pieces: list[tuple[int, bytearray]] = []
    for number, raw in enumerate(re.split(rb"\r?\n", content.removeprefix(b"\xef\xbb\xbf")), 1):
        if pieces and raw.startswith((b" ", b"\t")):
            pieces[-1][1].extend(raw[1:])
        elif raw:
            pieces.append((number, bytearray(raw)))
    for number, whole in pieces:
        try:
            yield number, whole.decode()
        except UnicodeDecodeError:
            yield number, whole.decode("latin-1")


def events_by_uid(content: bytes) -> dict[str, list[Component]]:
    events: dict[str, list[Component]] = {}
    nest: list[Component] = []
    number = 0
    for number, line in unfolded(content):
        if not (parts := CONTENT_LINE.fullmatch(line)):
            raise Problem("bad_file", line=number)
        name, value = parts[1].upper(), parts[3]
        if name == "BEGIN" and (nest or value.upper() == "VCALENDAR"):
            nest.append(Component(value.upper(), number))
        elif not nest or (name == "END" and value.upper() != nest[-1].kind):
            raise Problem("bad_file", line=number)
        elif name != "END":
            parameters = {key.upper(): setting.strip('"') for key, setting in PARAMETER.findall(parts[2])}
            nest[-1].properties.setdefault(name, []).append(Property(value, parameters.get("TZID")))
        elif (closed := nest.pop()).kind == "VEVENT" and len(nest) == 1:
            if not closed["UID"].value:
                raise Problem("bad_file", line=closed.line)
            events.setdefault(closed["UID"].value, []).append(closed)
    if nest or not number:
        raise Problem("bad_file", line=nest[-1].line if nest else 1)
    return events
