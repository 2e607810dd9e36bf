# engram-canary-6c70618b-d585-46d3-8290-908c905676c0
"""Brings a day's plan and its LOGBOOK file into agreement.

The database and the file cannot change in one step. So the new file is written as a draft, the database
records the agreement both for the old file and for the new, and the draft is then renamed into place.
Whether that draft is still there tells the next bridge which of the two the clerks have been editing.
"""

import fcntl
from pathlib import Path

from playout.daybook import EMPTY, DayBook, finish_journal
from playout.fields import Json, Refusal
from playout.merging import Agreement, absorbed, merge, name_lines
from playout.records import as_typed
from playout.schedule import planned_items, replace_plan
from playout.station import Station
from playout.store import open_database, transaction
from playout.timecode import Day
from plumbing import data_dir


def bridge(name: str) -> Json:
    db = open_database()
    day = Station(db).open_day(name)
    folder = data_dir() / "logbook"
    folder.mkdir(exist_ok=True)
    path = folder / f"{day.name[5:7]}{day.name[8:]}{day.name[2:4]}.LBK"
    with (folder / "BOOK.LCK").open("a") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise Refusal("busy") from None
        finish_journal(path)
        with transaction(db, writing=True):
            station = Station(db)
            draft = _reconcile(station, station.open_day(name), path)
        if draft.exists():
            draft.replace(path)
        for abandoned in folder.glob(f"{path.stem}.*.draft"):
            abandoned.unlink()
    return {}


def _draft(path: Path, generation: int) -> Path:
    return path.with_suffix(f".{generation}.draft")


def _last_agreement(station: Station, day: Day, path: Path) -> tuple[int, Agreement]:
    row = station.maybe("SELECT generation, as_read, as_written FROM bridged WHERE day = ?", day.name)
    if row is None or not path.exists():
        return row[0] if row else 0, Agreement({}, {})
    generation, as_read, as_written = row
    return generation, Agreement.loads(as_read if _draft(path, generation).exists() else as_written)


def _reconcile(station: Station, day: Day, path: Path) -> Path:
    generation, last = _last_agreement(station, day, path)
    original = path.read_bytes() if path.exists() else None
    book = DayBook(EMPTY if original is None else original)
    listing = book.listing()
    in_use = {item for (item,) in station.rows("SELECT id FROM slots WHERE day = ?", day.name)}
    as_read = Agreement(listing, name_lines(listing, last.ids, in_use))
    plan = planned_items(station, day)
    merged = merge(plan, last.listing, as_read)
    if merged != plan:
        replace_plan(station, day, merged)
    as_written = _write_lines(book, merged, as_read)
    draft, content = _draft(path, generation + 1), book.to_bytes()
    if content != original:
        draft.write_bytes(content)
    elif draft.exists():
        draft.unlink()  # left by a bridge that was killed before it committed
    agreements = absorbed(as_read, last, merged).dumps(), as_written.dumps()
    station.write("INSERT OR REPLACE INTO bridged VALUES (?, ?, ?, ?)", day.name, generation + 1, *agreements)
    return draft


def _write_lines(book: DayBook, items: list[Json], as_read: Agreement) -> Agreement:
    numbers = {name: number for number, name in as_read.ids.items() if number in book}
    listing = {}
    for item in items:
        if item["id"] not in numbers:
            numbers[item["id"]] = book.new_line()
        number = numbers[item["id"]]
        listing[number] = as_typed(item)
        # Old files have houses in small letters, which no clerk could type today.
        if number in as_read.listing and as_read.listing[number].media == item["media"]:
            listing[number] = listing[number]._replace(media=item["media"])
    book.rewrite(listing)
    return Agreement(listing, {number: name for name, number in numbers.items()})
