"""Reads a CSV as people save it: any common encoding, separator, decimal mark and letter case."""

import csv
import io
import itertools
import math
import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import charset_normalizer

from engram.errors import InputError
from engram.files import read_bytes
from engram.measures.table import original_text

MAX_BYTES = 20_000_000
MAX_ROWS = 100_000
MAX_COLUMNS = 100
_HEADER_WITHIN = 30  # rows

_ENCODINGS = ["ascii", "utf_8", "utf_16", "utf_32", "cp1252"]
_UNKNOWN = {"", "na", "n/a", "#n/a", "nan", "null", "none", "unknown", "-", "–", "—"}
_TRUTH = {"true": 1.0, "yes": 1.0, "false": 0.0, "no": 0.0}
_NUMBER = {
    point: re.compile(rf"[+-]?((\d+|[1-9]\d{{0,2}}(\{group}\d{{3}})+)(\{point}\d*)?|\{point}\d+)(e[+-]?\d+)?")
    for point, group in (".,", ",.")
}


@dataclass
class Sheet:
    path: Path
    separator: str
    lines: list[int]  # where each row starts in the file
    columns: dict[str, list[str]]

    def place(self, row: int, column: str) -> str:
        return f"{self.path}, line {self.lines[row]}, column {column}"

    def has_numbers(self, column: str) -> bool:
        return any(_marks(cell) or cell.lower() in _TRUTH for cell in self.columns[column])

    def numbers(self, column: str) -> list[float]:
        """Unknown is NaN."""
        point = self._decimal_mark(column)
        values = []
        for row, cell in enumerate(self.columns[column]):
            value = math.nan if cell.lower() in _UNKNOWN else _TRUTH.get(cell.lower(), _number(cell, point))
            if value is None:
                raise InputError(
                    f"{self.place(row, column)}: {cell[:40]!r} is not a number"
                    + (f" with {point!r} as its decimal mark, like the others" if _marks(cell) else "")
                    + ". Correct it, or leave the cell empty if the value is unknown."
                )
            values.append(value)
        return values

    @cached_property
    def _marks_shown(self) -> dict[str, list[str]]:
        """By column, the decimal marks of the cells that can be read in one way only."""
        return {
            column: [marks for cell in cells if len(marks := _marks(cell)) == 1]
            for column, cells in self.columns.items()
        }

    def _decimal_mark(self, column: str) -> str:
        if shown := self._marks_shown[column]:
            return max(".,", key=shown.count)
        elsewhere = {mark for marks in self._marks_shown.values() for mark in marks}
        if len(elsewhere) == 1:
            return elsewhere.pop()
        cells = self.columns[column]
        marked = [row for row, cell in enumerate(cells) if _marks(cell) and re.search("[.,]", cell)]
        if not marked or self.separator == ",":
            return "."
        mark = "," if "," in cells[marked[0]] else "."
        if len(marked) == sum(bool(_marks(cell)) for cell in cells) or (mark, self.separator) == (".", "\t"):
            return mark
        raise InputError(
            f"{self.place(marked[0], column)}: {cells[marked[0]]!r} could be a decimal or thousands. "
            "Save the table without thousands separators, or with another number of decimals."
        )


def read_sheet(path: Path, is_header: Callable[[Collection[str]], bool], wanted: str) -> Sheet:
    """The table under the first row that `is_header` accepts. Titles and empty rows are skipped."""
    text = _text(path)
    for separator in ",;\t|":
        rows = _rows(path, text, separator)
        try:
            top = itertools.islice(rows, _HEADER_WITHIN)
            header = next((row for row in top if is_header([column_name(cell) for cell in row[1]])), None)
        except InputError:
            continue
        if header:
            return _sheet(path, separator, header, rows)
    raise InputError(f"{path}: none of its first {_HEADER_WITHIN} rows is a header with {wanted}. Add one.")


def column_name(cell: str) -> str:
    spaced = re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z]{2}|USD)", "_", cell)
    return re.sub(r"[\W_]+", "_", spaced.casefold()).strip("_")


def _text(path: Path) -> str:
    if path.suffix.lower() in (".xlsx", ".xls", ".ods"):
        raise InputError(f"{path} is a workbook. Save its sheet as CSV.")
    raw = read_bytes(path, MAX_BYTES, "Split it.")
    # Excel saves a CSV in the system's code page unless told otherwise.
    text = charset_normalizer.from_bytes(raw, cp_isolation=_ENCODINGS, threshold=10).best()
    if text is None:
        raise InputError(f"{path} is not text. Save it as CSV in UTF-8.")
    return str(text)


def _rows(path: Path, text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            cells = [original_text(cell).strip() for cell in cells]
            if any(cells):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{path}, line {line}: {error}. Check the quotation marks there.") from None


def _sheet(
    path: Path, separator: str, header: tuple[int, list[str]], rows: Iterator[tuple[int, list[str]]]
) -> Sheet:
    names = [column_name(cell) for cell in header[1]]
    named = [name for name in names if name]
    if len(named) > MAX_COLUMNS:
        raise InputError(f"{path} has {len(named):,} columns, over the limit of {MAX_COLUMNS}. Remove some.")
    if twice := next((name for name in named if named.count(name) > 1), None):
        raise InputError(f"{path}, line {header[0]}: two columns are named {twice}. Rename or remove one.")
    sheet = Sheet(path, separator, [], {name: [] for name in named})
    width = max(index for index, name in enumerate(names) if name) + 1
    for line, cells in rows:
        if cells == header[1] or (cells[0].startswith("#") and not any(cells[1:])):
            continue
        if any(cells[width:]):
            raise InputError(
                f"{path}, line {line}: the row has more cells than the header. "
                f"Put any value that holds {separator!r} in quotation marks."
            )
        if len(sheet.lines) == MAX_ROWS:
            raise InputError(f"{path} has over {MAX_ROWS:,} rows, which is the limit. Split it.")
        sheet.lines.append(line)
        for name, cell in itertools.zip_longest(names, cells[: len(names)], fillvalue=""):
            if name:
                sheet.columns[name].append(cell)
    if not sheet.lines:
        raise InputError(f"{path} has a header and no rows. Add the results under it.")
    return sheet


def _bare(cell: str) -> str:
    ungrouped = re.sub(r"(?<=\d)[\s'’](?=\d{3})", "", cell)
    return ungrouped.replace("−", "-").lower().removesuffix("%").strip().strip("$").strip()


def _marks(cell: str) -> str:
    """The decimal marks with which this cell is a number."""
    bare = _bare(cell)
    return "".join(point for point, pattern in _NUMBER.items() if pattern.fullmatch(bare))


def _number(cell: str, point: str) -> float | None:
    if point not in _marks(cell):
        return None
    value = float(_bare(cell).replace("," if point == "." else ".", "").replace(",", "."))
    if abs(value) > 1e100:
        return None
    return value / 100 if cell.endswith("%") else value
