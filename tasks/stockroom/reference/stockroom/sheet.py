"""The founder's spreadsheet."""

import calendar
import csv
import io
import json
import re
from fractions import Fraction
from sqlite3 import Connection

from stockroom.forms import Declined, Json, fields, require
from stockroom.goods import LINE, label, shelve

HEADINGS = {"REF", "SKU", "LOT", "BEST BEFORE", "QTY", "COST"}
POUNDS = r"£?((?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d{1,%d})?)"


def table(text: str) -> list[dict[str, str]]:
    for delimiter in ",;":
        lines = csv.reader(
            io.StringIO(text.lstrip("\ufeff").upper(), newline=""), delimiter=delimiter, skipinitialspace=True
        )
        rows = ([cell.strip() for cell in line] for line in lines)
        for headings in rows:
            if HEADINGS.issubset(headings):
                return [dict.fromkeys(HEADINGS, "") | dict(zip(headings, row, strict=False)) for row in rows]
    raise Declined("invalid")


def best_before(cell: str) -> str:
    if not (parts := re.fullmatch(r"(?:(\d\d?)/)?(0?[1-9]|1[012])/([1-9]\d{3})", cell)):
        return cell
    year, month = int(parts[3]), int(parts[2])
    return f"{year}-{month:02}-{int(parts[1] or calendar.monthrange(year, month)[1]):02}"


def units(db: Connection, sku: str, cell: str) -> int | None:
    if parts := re.fullmatch(r"(\d{1,9}(?:\.\d{1,9})?) *CS(?: *\+ *(\d{1,9}))?", cell):
        total = Fraction(parts[1]) * int(label(db, sku)["per_case"]) + int(parts[2] or 0)
        return total.numerator if total.denominator == 1 else None
    return int(cell) if re.fullmatch(r"\d{1,9}", cell) else None


def pence(cell: str, quantity: int) -> int | None:
    for pattern, times in ((POUNDS % 2, 1), (POUNDS % 4 + " *EA", quantity)):
        if parts := re.fullmatch(pattern, cell):
            return int(Fraction(parts[1].replace(",", "")) * 100 * times + Fraction(1, 2))
    return None


def take_row(db: Connection, row: dict[str, str]) -> str:
    line: Json = {"sku": row["SKU"], "lot": row["LOT"], "expires": best_before(row["BEST BEFORE"])}
    fields(line, "sku lot expires")
    require(pence(row["COST"], 1) is not None)
    line["quantity"] = units(db, row["SKU"], row["QTY"])
    line["cost"] = pence(row["COST"], line["quantity"] or 0)
    meaning = json.dumps(fields(line, LINE))
    if before := db.execute("select meaning from refs where ref = ?", (row["REF"],)).fetchone():
        return "known" if before[0] == meaning else "changed"
    shelve(db, line)
    db.execute("insert into refs values (?, ?)", (row["REF"], meaning))
    return "added"


def take_sheet(db: Connection, form: Json) -> Json:
    results = []
    try:
        rows = table(*fields(form, "csv"))
    except csv.Error:
        raise Declined("invalid") from None
    for row in rows:
        if row["REF"]:
            try:
                result = take_row(db, row)
            except Declined as problem:
                result = problem.word.replace("invalid", "unreadable")
            results.append({"ref": row["REF"], "result": result})
    return {"rows": results}
