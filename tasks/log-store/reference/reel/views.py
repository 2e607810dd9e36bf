"""A log seen as a table, at some offset."""

from itertools import islice, takewhile

from reel.header import Answer, Refusal
from reel.log import Log
from reel.shelf import Parcel


class View:
    def __init__(self, log: Log, upto: int | None) -> None:
        self._log = log
        self._upto = log.next if upto is None else upto
        log.check_range(self._upto)
        if self._upto < log.horizon and self._upto not in pinned(log):
            raise Refusal("compacted")

    def get(self, key: bytes | None, parcel: Parcel) -> Answer:
        newest = self._log.sql(
            """SELECT * FROM records INDEXED BY by_key WHERE log = :log AND key = :key AND offset < :upto
            ORDER BY offset DESC LIMIT 1""",
            key=key,
            upto=self._upto,
        ).fetchone()
        if newest is None or newest["deletion"]:
            raise Refusal("no_key")
        parcel.add(newest["segment"], newest["position"], newest["size"])
        return {"offset": newest["offset"]}

    def keys(self, prefix: bytes, after: bytes | None, limit: int) -> Answer:
        # Beside max(), SQLite takes a bare column from the row that holds the maximum.
        newest = self._log.sql(
            """SELECT key, max(offset), deletion FROM records INDEXED BY by_key
            WHERE log = :log AND key >= :lowest AND offset < :upto GROUP BY key ORDER BY key""",
            lowest=max(prefix, after + b"\0" if after else b""),
            upto=self._upto,
        )
        matching = takewhile(lambda row: row[0].startswith(prefix), newest)
        present = ({"key": key.decode(), "offset": offset} for key, offset, gone in matching if not gone)
        page = list(islice(present, limit + 1))
        newest.close()
        return {"keys": page[:limit], "more": len(page) > limit, "upto": self._upto}

    def pin(self, name: str) -> Answer:
        added = self._log.sql(
            "INSERT OR IGNORE INTO pins VALUES (:log, :name, :upto)", name=name, upto=self._upto
        )
        if not added.rowcount:
            raise Refusal("pin_taken")
        return {"upto": self._upto}


def pinned(log: Log) -> list[int]:
    return [upto for (upto,) in log.sql("SELECT upto FROM pins WHERE log = :log ORDER BY upto")]


def unpin(log: Log, name: str) -> Answer:
    if log.sql("DELETE FROM pins WHERE log = :log AND name = :name", name=name).rowcount == 0:
        raise Refusal("no_pin")
    return {}


def locate(log: Log, time: int) -> Answer:
    end = log.value("SELECT next FROM moments WHERE log = :log AND at <= :time ORDER BY at DESC", time=time)
    return {"upto": max(end or 0, log.start)}
