"""Dropping records from the index. The shelf gets the space back afterwards."""

from reel.header import Answer, Refusal
from reel.log import Log
from reel.views import pinned

SUCCESSOR = """(SELECT min(later.offset) FROM records later INDEXED BY by_key
    WHERE later.log = :log AND later.key = records.key AND later.offset > records.offset)"""

# A pin sees a record if it stands after that record, and not after the key's next one.
SUPERSEDED = f"""DELETE FROM records WHERE log = :log AND {SUCCESSOR} IS NOT NULL AND NOT EXISTS (
    SELECT 1 FROM pins WHERE pins.log = :log AND upto > records.offset AND upto <= {SUCCESSOR})"""

HIDING_NOTHING = f"""DELETE FROM records WHERE log = :log AND deletion
    AND (offset < :read_by_all OR {SUCCESSOR} IS NOT NULL)
    AND NOT EXISTS (
        SELECT 1 FROM records older INDEXED BY by_key
        WHERE older.log = :log AND older.key = records.key AND older.offset < records.offset
        AND NOT older.deletion)"""


def trim(log: Log, before: int) -> Answer:
    if pinned(log):
        raise Refusal("pinned")
    start = max(before, log.start)
    log.check_range(start)
    start = min(start, log.slowest_mark())
    log.sql("DELETE FROM records WHERE log = :log AND offset < :start", start=start)
    log.sql("DELETE FROM moments WHERE log = :log AND next <= :start", start=start)
    log.sql("UPDATE logs SET start = :start WHERE id = :log", start=start)
    return {"start": start}


def compact(log: Log) -> Answer:
    removed = log.sql(SUPERSEDED).rowcount
    removed += log.sql(HIDING_NOTHING, read_by_all=log.slowest_mark()).rowcount
    log.sql("UPDATE logs SET horizon = next WHERE id = :log")
    return {"removed": removed}
