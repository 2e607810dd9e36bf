"""Reads the old format into the statements that the new one would use."""

import re
from typing import NamedTuple

from strata.model import (
    KEY,
    NAME,
    Constant,
    Expression,
    Fault,
    Items,
    Key,
    Reference,
    Spot,
    Statement,
    Template,
)

TRUTHS = dict.fromkeys(("yes", "on", "true"), True) | dict.fromkeys(("no", "off", "false"), False)
DEFAULT = ("default",)


class Entry(NamedTuple):
    spot: Spot
    is_list: bool
    pieces: list[str]


class Section(NamedTuple):
    header: Spot
    entries: dict[str, Entry]


def tidy(name: str) -> str:
    return re.sub(" +", "_", name.strip().lower())


def sections_in(file: str, text: str) -> dict[Key, Section]:
    current = Section(Spot(file, 0, 1), {})
    sections: dict[Key, Section] = {(): current}
    entry = None
    for number, raw in enumerate(text.split("\n"), 1):
        line, spot = re.split(r"[ \t];", raw)[0].strip(" \t"), Spot(file, number, 1)
        if not line or line[0] in ";#":
            continue
        if entry and raw[0] in " \t":
            entry.pieces.append(line)
        elif line[0] + line[-1] == "[]" and KEY.fullmatch(title := tidy(line[1:-1])):
            current, entry = sections.setdefault(tuple(title.split(".")), Section(spot, {})), None
        else:
            left, *right = re.split("[=:]", line, maxsplit=1)
            name = tidy(left.rstrip().removesuffix("[]"))
            if not (right and re.fullmatch(NAME, name)):
                raise Fault("syntax", spot)
            entry = Entry(spot, left.rstrip().endswith("[]"), [right[0].strip(" \t")])
            current.entries.setdefault(name, entry)
    return sections


def read_value(text: str, depth: int, spot: Spot) -> Expression:
    if text.lower() in TRUTHS:
        return Constant(TRUTHS[text.lower()])
    if re.fullmatch("0|-?[1-9][0-9]*", text):
        return Constant(int(text))
    quoted = len(text) > 1 and text[0] == text[-1] == '"'
    parts: list[str | Reference] = []
    for found in re.finditer(r"%%|%\(([^()]*)\)s|[^%]+|%", text[1:-1] if quoted else text):
        if KEY.fullmatch(target := tidy(found[1] or "")):
            # Climbing to the file's top keeps it right wherever the file is included.
            parts.append(Reference(depth + 1 if "." in target else 1, tuple(target.split(".")), spot))
        else:
            parts.append(found[0].replace("%%", "%"))
    if len(parts) == 1 and isinstance(parts[0], Reference) and not quoted:
        return parts[0]
    return Template(parts)


def read(file: str, text: str) -> list[Statement]:
    sections = sections_in(file, text)
    defaults = sections.pop(DEFAULT).entries if DEFAULT in sections else {}
    blocks: dict[Key, Spot] = {}
    for key, section in sections.items():
        for length in range(1, len(key) + 1):
            blocks.setdefault(key[:length], section.header)
    statements, clashes = [], []
    for key, section in sections.items():
        if key:
            statements.append(Statement("open", key, section.header))
        for name, entry in (defaults | section.entries if key else section.entries).items():
            if (*key, name) in blocks:
                clashes.append(max(entry.spot, blocks[*key, name]))
            joined = " ".join(entry.pieces).strip(" ")
            texts = filter(None, map(str.strip, joined.split(","))) if entry.is_list else [joined]
            values = [read_value(item, len(key), entry.spot) for item in texts]
            statements.append(
                Statement("=", (*key, name), entry.spot, Items(values) if entry.is_list else values[0])
            )
    if clashes:
        raise Fault("duplicate", min(clashes))
    return statements
