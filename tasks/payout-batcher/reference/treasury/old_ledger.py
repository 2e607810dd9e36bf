"""Exports of the desktop program."""

import csv
import io
import re
from collections.abc import Iterator

from treasury.db import Session
from treasury.forms import ID, MOST_CENTS, Json, Objection
from treasury.sales import DAY

COLUMNS = ("no", "type", "seller", "account", "amount", "reference", "status")
STATES = {"ok": "paid", "failed": None, "timeout": "doubtful", "": "doubtful"}
EUROS = re.compile(r"(\d+|\d{1,3}([., ])\d{3}(?:\2\d{3})*)(?:(?!\2)[.,](\d\d?))?", re.ASCII)


def cents_in(text: str) -> int:
    signed = re.fullmatch(r"-(.*)|(.*)-|\((.*)\)", text)
    if not (amount := EUROS.fullmatch("".join(signed.groups("")) if signed else text)):
        raise ValueError(text)
    cents = int(re.sub(r"\D", "", amount[1]) + (amount[3] or "").ljust(2, "0"))
    if cents > MOST_CENTS:
        raise ValueError(text)
    return -cents if signed else cents


def rows_of(export: bytes) -> Iterator[tuple[int, Json]]:
    """Each with the line on which it begins."""
    reader = csv.reader(
        io.StringIO(export.decode("utf-8-sig"), newline=""), delimiter=";", skipinitialspace=True
    )
    headers = ([cell.strip().lower() for cell in row] for row in reader)
    header = next((row for row in headers if "no" in row), [])
    if not set(header).issuperset(COLUMNS):
        raise Objection
    line = reader.line_num + 1
    for row in reader:
        if any(cells := [cell.strip() for cell in row]):
            yield line, dict.fromkeys(COLUMNS, "") | dict(zip(header, cells, strict=False))
        line = reader.line_num + 1


def entry_in(row: Json) -> Json:
    kind, cents = row["type"].lower(), cents_in(row["amount"])
    state = STATES[row["status"].lower()] if kind == "payout" else None
    fits = [
        re.fullmatch("[0-9]+", row["no"]) and ID.fullmatch(row["seller"]) and row["account"],
        kind == "credit" or (kind == "payout" and cents > 0),
        state != "doubtful" or row["reference"],
    ]
    if not all(fits):
        raise ValueError(row)
    entry = {key: row[key] for key in ("seller", "account", "reference")}
    credit, debit = (cents, 0) if kind == "credit" else (0, cents)
    return entry | {"number": row["no"].lstrip("0"), "credit": credit, "debit": debit, "state": state}


def entries_of(export: bytes) -> list[Json]:
    entries, total = [], None
    for line, row in rows_of(export):
        try:
            if total is not None:
                raise ValueError(row)
            if row["type"].lower() == "total":
                total = cents_in(row["amount"])
            else:
                entries.append(entry_in(row))
        except (ValueError, KeyError):
            raise Objection(422, "bad_row", line) from None
    if total != sum(entry["credit"] - entry["debit"] for entry in entries):
        raise Objection(422, "bad_total")
    return entries


def take_over(export: bytes) -> Json:
    try:
        entries = entries_of(export)
    except (UnicodeDecodeError, csv.Error):
        raise Objection from None
    taken, doubtful = 0, {}
    with Session() as sql:
        for entry in entries:
            if not sql(
                "INSERT OR IGNORE INTO old_entries VALUES (:number, :seller, :credit) RETURNING 1", **entry
            ):
                continue
            taken += 1
            sql("INSERT OR IGNORE INTO sellers (id, account) VALUES (:seller, :account)", **entry)
            if entry["state"]:
                id = sql.value(
                    "INSERT INTO payouts (seller, account, cents, state, old_reference, not_after)"
                    " VALUES (:seller, :account, :debit, :state, :reference, :now + :day) RETURNING id",
                    day=DAY,
                    **entry,
                )
                if entry["state"] == "doubtful":
                    doubtful[entry["reference"]] = f"p-{id}"
    return {"taken": taken, "repeated": len(entries) - taken, "doubtful": doubtful}
