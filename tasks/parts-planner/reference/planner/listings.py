"""The old system's indented listings."""

import csv
import io
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from planner.daybook import FOR_EVER
from planner.draft import Draft
from planner.figures import ZERO, Declined, code, number, shaped

HEADING = ("level", "item", "qty", "unit", "price")
UNITS = {"ea": ("ea", 1), "pcs": ("ea", 1), "m": ("m", 1), "cm": ("m", 100), "mm": ("m", 1000)}
UNITS |= {"kg": ("kg", 1), "g": ("kg", 1000)}


class Appearance(NamedTuple):
    line: int
    part: str
    total: Fraction
    recipe: dict[str, Fraction]


def _rows(content: bytes) -> Iterator[tuple[int, list[str]]]:
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError:
        text = content.decode("cp1252", "replace")
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=";")
    columns: list[int] = []
    line = 1
    for row in reader:
        cells = [cell.strip().lower() for cell in row]
        if set(HEADING) <= set(cells):
            columns = [cells.index(name) for name in HEADING]
        elif columns and any(cells):
            yield line, [cells[column] if column < len(cells) else "" for column in columns]
        line = reader.line_num + 1
    if not columns:
        raise Declined("bad_listing", lines=[])


def _continental(cell: str) -> Fraction:
    return number(shaped(r"(\d+|\d{1,3}(\.\d{3})+)(,\d+)?", cell).replace(".", "").replace(",", "."))


def _read(draft: Draft, content: bytes) -> tuple[list[Appearance], dict[str, Fraction]]:
    appearances: list[Appearance] = []
    prices: dict[str, Fraction] = {}
    faulty, deepest = [], 0
    open_at: dict[int, Appearance] = {}
    for line, (level, item, qty, unit, price) in _rows(content):
        try:
            depth, allowed = int(shaped(r"\.*\d{1,6}", level).lstrip(".")), deepest
            deepest = depth + 1
            ours, to_one = UNITS[unit]
            row = Appearance(line, code(item), _continental(qty) / to_one, {})
            draft.introduce(row.part, ours)
            each = _continental(price) * to_one if price else None
            if (
                depth > allowed
                or not row.total
                or (each is not None and prices.setdefault(row.part, each) != each)
            ):
                raise ValueError(line)
        except (ValueError, KeyError, Declined):
            faulty.append(line)
            continue
        if parent := open_at.get(depth - 1):
            parent.recipe[row.part] = parent.recipe.get(row.part, ZERO) + row.total / parent.total
        open_at[depth] = row
        appearances.append(row)
    if faulty:
        raise Declined("bad_listing", lines=faulty)
    return appearances, prices


def enter(draft: Draft, content: bytes, start: str) -> None:
    appearances, prices = _read(draft, content)
    recipes: dict[str, dict[str, Fraction]] = {}
    faulty = []
    for line, part, _, recipe in appearances:
        if recipe and (
            recipes.setdefault(part, recipe) != recipe or any(q * 10**6 % 1 for q in recipe.values())
        ):
            faulty.append(line)
    if faulty:
        raise Declined("bad_listing", lines=faulty)
    for part, recipe in recipes.items():
        for child in {*recipe, *filter(draft.book.units.__contains__, draft.book.layers[part])}:
            draft.set(part, child, recipe.get(child), start, FOR_EVER)
    for part, price in prices.items():
        draft.set(part, "price", price, start, FOR_EVER)
