# engram-canary-7b6f4396-369c-4638-814a-4e8ce5030789
"""The lines that would bring the registry's figures to ours, and our record of those it took."""

import sqlite3
from collections.abc import Iterator
from itertools import groupby

from quota.forms import Json

Sheet = tuple[str, int]  # stock, season


def sheet_of(line: Json) -> Sheet:
    return line["stock"], line["season"]


def moves(gaps: dict[str, int]) -> Iterator[Json]:
    """Each move closes a gap, and overshoots none. The gaps of a season add up to 0."""
    givers = [holder for holder, gap in gaps.items() if gap < 0]
    for taker in [holder for holder, gap in gaps.items() if gap > 0]:
        while gaps[taker]:
            giver = givers[-1]
            kg = min(gaps[taker], -gaps[giver])
            gaps[taker] -= kg
            gaps[giver] += kg
            if not gaps[giver]:
                givers.pop()
            yield {"kind": "move", "from": giver, "to": taker, "kg": kg}


def owed(db: sqlite3.Connection) -> Iterator[Json]:
    rows = db.execute(
        "SELECT stock, season, holder, traded - filed_traded, landed - filed_landed FROM seasons"
        " INDEXED BY unfiled WHERE traded != filed_traded OR landed != filed_landed ORDER BY stock, season"
    ).fetchall()
    for (stock, season), group in groupby(rows, key=lambda row: row[:2]):
        sheet, gaps = {"stock": stock, "season": season}, {}
        for _, _, holder, traded, landed in group:
            gaps[holder] = traded
            if landed:
                yield {"kind": "catch", "holder": holder, "kg": landed, **sheet}
        for move in moves(gaps):
            yield move | sheet


def note_taken(db: sqlite3.Connection, line: Json) -> None:
    if line["kind"] == "catch":
        effects = [("filed_landed", line["holder"], line["kg"])]
    else:
        effects = [("filed_traded", line["from"], -line["kg"]), ("filed_traded", line["to"], line["kg"])]
    for column, holder, kg in effects:
        db.execute(
            f"UPDATE seasons SET {column} = {column} + ? WHERE stock = ? AND season = ? AND holder = ?",
            (kg, line["stock"], line["season"], holder),
        )
    db.execute(
        "INSERT INTO sheets VALUES (?, ?, 1) ON CONFLICT DO UPDATE SET lines = lines + 1", sheet_of(line)
    )


def note_reading(db: sqlite3.Connection, reading: Json) -> None:
    """The reading may name holders and stocks that the books have forgotten."""
    sheet = sheet_of(reading)
    db.execute("UPDATE seasons SET filed_traded = 0, filed_landed = 0 WHERE stock = ? AND season = ?", sheet)
    db.executemany(
        "INSERT INTO seasons VALUES (?, ?, ?, 0, 0, 0, ?, ?) ON CONFLICT DO UPDATE"
        " SET filed_traded = excluded.filed_traded, filed_landed = excluded.filed_landed",
        [(*sheet, each["holder"], each["traded"], each["landed"]) for each in reading["figures"]],
    )
    db.execute("REPLACE INTO sheets VALUES (?, ?, ?)", (*sheet, reading["lines"]))
