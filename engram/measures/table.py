"""The one CSV writer. Unknown is an empty cell, and no cell runs as a formula."""

import csv
import io
import math
import re
from collections.abc import Iterable, Sequence
from decimal import Decimal

from engram.measures.row import Row

# A spreadsheet set to another separator starts a new cell after a semicolon, a tab or a line break.
_FORMULA_START = re.compile(r"""(^|[;\t\r\n])(?=[ "']*[=+\-@＝＋－＠])""")
_DEFUSED = re.compile(r"""(^|[;\t\r\n])'(?=[ "']*[=+\-@＝＋－＠])""")


def results_csv(rows: Iterable[Row]) -> str:
    return csv_text(list(Row.model_fields), (list(row.model_dump().values()) for row in rows))


def csv_text(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(map(_cell, header))
    writer.writerows(map(_cell, row) for row in rows)
    return text.getvalue()


def original_text(cell: str) -> str:
    """A cell's text without the apostrophes that keep it from running."""
    return _DEFUSED.sub(r"\1", cell)


def _cell(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, float):
        return format(Decimal(str(value)), "f") if math.isfinite(value) else ""
    if isinstance(value, int):
        return str(value)
    return _FORMULA_START.sub(r"\1'", re.sub(r"\r\n?", "\n", str(value)))
