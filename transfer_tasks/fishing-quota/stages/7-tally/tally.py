"""TALLY, the auction's landing book.

python3 tally.py FOLDER COMMAND [WORD ...]

    land DOCKET BOAT SPECIES HOUR WEIGHT    WEIGHT is 120, 12,5 or 3bx, with a g after it if gutted
    rename DOCKET NEW
    strike DOCKET
    sell BOAT HOUR OWNER                    the owner from that hour on; - for laid up
    unsell BOAT HOUR
    yield SPECIES PERMILLE                  live weight for each 1000 of gutted
    tidy | backup | restore | show
"""

import contextlib
import json
import re
import sqlite3
import sys
from collections.abc import Sequence
from pathlib import Path

BOX_KILOS = 40
USUAL_YIELD = 1170
WEIGHT = re.compile(r"(\d{1,5})(?:,(\d)|(bx))?(g?)")
DOCKETS = "(no INTEGER PRIMARY KEY, docket TEXT UNIQUE, boat TEXT, species TEXT, hour INTEGER, weight TEXT)"
BY_BOAT = "CREATE INDEX by_boat ON dockets (boat)"
Row = tuple[str, str, str, int, int]


def connect(folder: str) -> sqlite3.Connection:
    path = Path(folder, "tally.db")
    fresh = not path.exists()
    path.parent.mkdir(parents=True, exist_ok=True)
    db = sqlite3.connect(path, timeout=100, isolation_level=None)
    if fresh:
        db.executescript(f"""
            BEGIN;
            CREATE TABLE dockets {DOCKETS};
            {BY_BOAT};
            CREATE TABLE owners (boat TEXT, since INTEGER, owner TEXT, PRIMARY KEY (boat, since));
            CREATE TABLE yields (species TEXT PRIMARY KEY, permille INTEGER);
            CREATE TABLE meter (uses INTEGER);
            INSERT INTO meter VALUES (0);
            COMMIT;
        """)
    return db


def word(text: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9_-]{1,32}", text):
        raise ValueError(f"bad word {text}")
    return text


def number(text: str, most: int = 999999) -> int:
    if not 0 <= int(text) <= most:
        raise ValueError(f"bad number {text}")
    return int(text)


def mark(text: str) -> str:
    return word(text).upper().replace("-", "")


def change(db: sqlite3.Connection, command: Sequence[str]) -> None:
    match command:
        case ["land", docket, boat, species, hour, weight] if WEIGHT.fullmatch(weight):
            row = (word(docket), mark(boat), word(species), number(hour), weight)
            db.execute("INSERT OR REPLACE INTO dockets VALUES (NULL, ?, ?, ?, ?, ?)", row)
        case ["rename", docket, new]:
            db.execute("UPDATE OR REPLACE dockets SET docket = ? WHERE docket = ?", (word(new), docket))
        case ["strike", docket]:
            db.execute("DELETE FROM dockets WHERE docket = ?", (docket,))
        case ["sell", boat, hour, owner]:
            db.execute("REPLACE INTO owners VALUES (?, ?, ?)", (mark(boat), number(hour), word(owner)))
        case ["unsell", boat, hour]:
            db.execute("DELETE FROM owners WHERE boat = ? AND since = ?", (mark(boat), number(hour)))
        case ["yield", species, permille]:
            db.execute("REPLACE INTO yields VALUES (?, ?)", (word(species).lower(), number(permille, 5000)))
        case ["tidy"]:
            db.execute(f"CREATE TABLE tidied {DOCKETS}")
            db.execute(
                "INSERT INTO tidied SELECT NULL, docket, boat, species, hour, weight FROM dockets"
                " ORDER BY hour, docket"
            )
            db.execute("DROP TABLE dockets")
            db.execute("PRAGMA legacy_alter_table = ON")
            db.execute("ALTER TABLE tidied RENAME TO dockets")
            db.execute(BY_BOAT)
        case _:
            raise ValueError(f"bad command {command}")


def work(folder: str, *commands: Sequence[str]) -> None:
    """All of the commands, or none."""
    with contextlib.closing(connect(folder)) as db:
        db.execute("BEGIN IMMEDIATE")
        db.execute("UPDATE meter SET uses = uses + 1")  # the licence is paid by use
        for command in commands:
            change(db, command)
        db.execute("COMMIT")


def backup(folder: str) -> None:
    spare = sqlite3.connect(Path(folder, "tally.bak"))
    with contextlib.closing(connect(folder)) as db, contextlib.closing(spare):
        db.backup(spare)


def restore(folder: str) -> None:
    if not Path(folder, "tally.bak").exists():
        raise ValueError("no backup")
    spare = sqlite3.connect(Path(folder, "tally.bak"))
    with contextlib.closing(connect(folder)) as db, contextlib.closing(spare):
        db.execute("BEGIN IMMEDIATE")
        db.execute("UPDATE meter SET uses = uses + 1")
        db.execute("PRAGMA locking_mode = EXCLUSIVE")  # nobody gets in until the copy is done
        db.execute("COMMIT")
        spare.backup(db)


def show(folder: str) -> list[Row]:
    """Docket, holder, stock, hour and kilos."""
    with contextlib.closing(connect(folder)) as db:
        db.execute("BEGIN")
        yields = dict(db.execute("SELECT species, permille FROM yields"))
        sales = db.execute("SELECT boat, since, owner FROM owners ORDER BY since").fetchall()
        dockets = db.execute("SELECT docket, boat, species, hour, weight FROM dockets").fetchall()
    rows = []
    for docket, boat, species, hour, weight in dockets:
        history = [(since, owner) for sold, since, owner in sales if sold == boat]
        if not history:
            continue
        # Boats were often put on the list after their first trips.
        owner = history[0][1]
        for since, buyer in history:
            if since <= hour:
                owner = buyer
        whole, tenth, boxes, gutted = WEIGHT.findall(weight)[0]
        tenths = int(whole) * 10 * (BOX_KILOS if boxes else 1) + int(tenth or 0)
        permille = (yields.get(species.lower()) or USUAL_YIELD) if gutted else 1000
        if owner != "-":
            rows.append((docket, owner, species.lower(), hour, round(tenths * permille / 10000)))
    return sorted(rows)


if __name__ == "__main__":
    place, *words = sys.argv[1:]
    if words == ["show"]:
        print(json.dumps(show(place)))
    elif words == ["backup"]:
        backup(place)
    elif words == ["restore"]:
        restore(place)
    else:
        work(place, words)
