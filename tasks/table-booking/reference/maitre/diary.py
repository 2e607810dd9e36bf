"""The booking site's daily export."""

import csv
import io
import re
from datetime import datetime

from maitre import forms
from maitre.desk import Desk
from maitre.records import Declined
from maitre.wallclock import DAY

COLUMNS = {"ref", "date", "time", "covers", "name", "status"}
LIVE, CANCELLED = ("", "ok", "confirmed"), ("cancelled", "canceled", "cxl")
TIME_FORMATS = ("%H:%M", "%I:%M%p", "%I%p")
Row = dict[str, str]


def _last_rows(upload: bytes) -> dict[str, Row]:
    try:
        text = upload.decode("utf-8-sig")
        delimiter = max(",;", key=text.partition("\n")[0].count)
        heading, *lines = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter)
    except (ValueError, csv.Error):
        raise forms.Malformed from None
    heading = [cell.strip().lower() for cell in heading]
    if not COLUMNS.issubset(heading):
        raise forms.Malformed
    rows: dict[str, Row] = {}
    for line in lines:
        row = dict.fromkeys(COLUMNS, "") | dict(zip(heading, map(str.strip, line), strict=False))
        if ref := row["ref"].upper():
            rows.pop(ref, None)
            rows[ref] = row
    return rows


def _start(row: Row) -> datetime:
    written = f"{row['date']} {row['time'].replace('.', ':').replace(' ', '')}"
    for time_format in TIME_FORMATS:
        try:
            filed = datetime.strptime(written, f"%d/%m/%Y {time_format}")
        except ValueError:
            continue
        forms.start({"start": filed.isoformat(timespec="minutes")})
        return filed + DAY if filed.hour < 6 else filed
    raise forms.Malformed


def _cancel(desk: Desk, ref: str, row: Row) -> dict[str, str]:
    known = desk.venue["refs"].get(ref)
    if known is None or desk.venue["bookings"][known[0]]["status"] == "cancelled":
        return {"outcome": "unchanged"}
    desk.cancel(desk.venue["bookings"][known[0]], chargeable=False)
    return {"outcome": "cancelled"}


def _take_in(desk: Desk, ref: str, row: Row) -> dict[str, str]:
    if row["status"].lower() not in LIVE or not re.fullmatch(r"0*[1-9][0-9]{0,8}", row["covers"]):
        raise forms.Malformed
    guest, party, start = forms.words(row, "name"), int(row["covers"]), _start(row)
    meaning, known = [guest, party, start.isoformat()], desk.venue["refs"].get(ref)
    if known is None:
        outcome, booking = (
            "booked",
            desk.write_in(guest, desk.seat(desk.propose(party, desk.clock.moment(start)))),
        )
    elif known[1:] == meaning:
        return {"outcome": "unchanged", "booking": known[0]}
    else:
        outcome, booking = "changed", desk.venue["bookings"][known[0]]
        desk.change(booking, booking["version"], party, start)
        booking["guest"] = guest
    desk.venue["refs"][ref] = [booking["id"], *meaning]
    return {"outcome": outcome, "booking": booking["id"]}


def merge(desk: Desk, upload: bytes) -> dict[str, dict[str, str]]:
    rows, results = _last_rows(upload), {}
    cancellations = [(_cancel, ref) for ref in rows if rows[ref]["status"].lower() in CANCELLED]
    others = [(_take_in, ref) for ref in rows if rows[ref]["status"].lower() not in CANCELLED]
    for apply, ref in cancellations + others:
        try:
            results[ref] = apply(desk, ref, rows[ref])
        except Declined as declined:
            results[ref] = {"outcome": "rejected", "reason": declined.word}
    return results
