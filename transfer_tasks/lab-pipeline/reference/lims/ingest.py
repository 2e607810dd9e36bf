# engram-canary-cae06732-795b-4892-9c95-19b37ab162a3
"""From an export's records to the values of readings."""

import hashlib
from contextlib import closing

from lims import points
from lims.export_text import Scanner
from lims.fields import Fields, Json
from lims.refusals import Refused
from lims.revision import Revision
from lims.store import Store

COLUMNS = ("reading", "signal", "flag")


def ingest(store: Store, request: Fields) -> Json:
    try:
        file = open(request.text("path"), "rb")  # noqa: SIM115
    except (OSError, ValueError):
        raise Refused("unknown") from None
    revision = Revision(store)
    with file, closing(points.Spool()) as spool:
        digest = hashlib.file_digest(file, "sha256").hexdigest()
        if not store.run("INSERT OR IGNORE INTO exports VALUES (?)", (digest,)).rowcount:
            return {"readings": 0}
        file.seek(0)
        scanner = Scanner(file)
        columns, width = _header(scanner)
        while scanner.begin_record():
            reading, restart = _record(scanner, columns, width, spool)
            if reading not in spool.counts_from and not store.row(
                "SELECT 1 FROM readings WHERE id = ?", reading
            ):
                raise scanner.fault("unknown")
            spool.assign(reading, restart)
        for reading in spool.counts_from:
            if (value := spool.median(reading)) is not None:
                store.run("UPDATE readings SET value = ? WHERE id = ?", (value, reading))
                revision.readings.add(reading)
    valued = len(revision.readings)
    revision.settle()
    return {"readings": valued}


def _header(scanner: Scanner) -> tuple[dict[int, str], int]:
    """The columns that matter, by position, and how many there are in all."""
    if not scanner.begin_record():
        raise Refused("malformed", 1)
    columns: dict[int, str] = {}
    width, more = 0, True
    while more:
        title = scanner.short_field().lower()
        if title in columns.values():
            raise scanner.fault()
        if title in COLUMNS:
            columns[width] = title
        width += 1
        more = scanner.more_fields()
    if not {"reading", "signal"} <= set(columns.values()):
        raise scanner.fault()
    return columns, width


def _record(scanner: Scanner, columns: dict[int, str], width: int, spool: points.Spool) -> tuple[str, bool]:
    """Files a record's points, and returns its reading and whether it restarts."""
    short = {"flag": ""}
    for position in range(width):
        title = columns.get(position, "other")
        if title == "signal":
            try:
                for batch in points.batches(scanner.field()):
                    spool.file(batch)
            except ValueError:
                raise scanner.fault() from None
        else:
            short[title] = scanner.short_field()
        if scanner.more_fields() != (position < width - 1):
            raise scanner.fault()
    if short["flag"] not in ("", "restart"):
        raise scanner.fault()
    return short["reading"], bool(short["flag"])
