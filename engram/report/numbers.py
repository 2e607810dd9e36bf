"""How figures are written, the same in every format."""

import math
import numbers
import re
from typing import NamedTuple

import pandas as pd

from engram.analysis.effects import Effect
from engram.analysis.metrics import JUDGED, KNOWN

UNKNOWN = "–"
_SCORES = {"score", *(metric.name for metric in JUDGED)}


class Grid(NamedTuple):
    """A table as text."""

    header: list[str]
    rows: list[list[str]]
    numeric: list[bool]  # by column


def number(value: float) -> str:
    if abs(value) >= 100 or value == round(value):
        text = f"{value + 0.0:,.0f}"
    elif abs(value) >= 0.1:
        text = f"{value:.{1 if abs(value) >= 10 else 2}f}"
    else:
        text = f"{value:#.2g}"
    return text.replace("-", "−")


def signed(value: float) -> str:
    return ("+" if value > 0 else "") + number(value)


def percent(share: float) -> str:
    """Near none or all it gains digits, so as not to be taken for them."""
    gap = min(abs(share), abs(1 - abs(share)))
    digits = 0 if gap < 1e-9 or gap > 0.005 else 1 if gap > 0.0005 else 2
    return f"{share:z.{digits}%}".replace("-", "−")


def change(ratio: float) -> str:
    if ratio >= 10 or ratio < 0.001:
        return f"×{number(ratio)}"
    return ("+" if ratio > 1 else "") + percent(ratio - 1)


def dollars(value: float) -> str:
    size = f"{abs(value):,.2f}" if value == 0 or abs(value) >= 0.1 else f"{abs(value):.4f}"
    return f"{'−' if value < 0 else ''}${size}"


def amount(value: float, column: str) -> str:
    """A value with the unit that its column's name gives."""
    if math.isnan(value):
        return UNKNOWN
    if math.isinf(value):
        return "never"
    if column.endswith("_share"):
        return percent(value)
    if column.endswith("_usd"):
        return dollars(value)
    if column.endswith("_seconds"):
        return f"{number(value)} s"
    if column in ("difference", "low", "high"):
        return signed(value)
    return f"{value:.2f}" if column in _SCORES else number(value)


def estimate(effect: Effect) -> str:
    if effect.estimate is None:
        return UNKNOWN
    return change(effect.estimate) if effect.kind == "ratio" else signed(effect.estimate)


def interval(effect: Effect) -> str:
    if effect.low is None or effect.high is None:
        return UNKNOWN
    write = change if effect.kind == "ratio" else signed
    return f"{write(effect.low)} to {write(effect.high)}"


def label(column: str) -> str:
    return KNOWN[column].label if column in KNOWN else re.sub(r"_(share|usd)$", "", column).replace("_", " ")


def grid(frame: pd.DataFrame, *, by_arm: str | None = None) -> Grid:
    """`by_arm` names the metric of a table whose columns, after the first, are arms."""
    names = [str(name) for name in frame.columns]
    rows = [
        [_cell(value, by_arm or name) for name, value in zip(names, row, strict=True)]
        for row in frame.itertuples(index=False)
    ]
    numeric = [pd.api.types.is_numeric_dtype(kind) for kind in frame.dtypes]
    return Grid(names if by_arm else [label(name) for name in names], rows, numeric)


def _cell(value: object, column: str) -> str:
    if isinstance(value, numbers.Real):
        return amount(float(value), column)
    return UNKNOWN if value is None or value is pd.NA else str(value)
