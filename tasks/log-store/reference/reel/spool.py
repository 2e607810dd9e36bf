"""Adopting the old broker's folders."""

import re
import struct
import zlib
from collections.abc import Iterator
from pathlib import Path

from reel.header import Answer, Refusal
from reel.log import Item, Log

LEAD = struct.Struct(">QIHI")
DELETION = 0xFFFFFFFF
CONSUMER = re.compile(rb"\s*([A-Za-z0-9._-]{1,64})[ \t]+0*([0-9]{1,30})\s*")


def _utf8(key: bytes) -> bytes:
    try:
        key.decode()
    except UnicodeDecodeError:
        return key.decode("latin-1").encode()
    return key


def _entries(path: Path) -> Iterator[tuple[int, int, Item]]:
    length = path.stat().st_size
    with path.open("rb") as file:
        if length >= 4 and file.read(4) != b"SPL1":
            raise Refusal("corrupt", file=path.name, position=0)
        while len(lead := file.read(LEAD.size)) == LEAD.size:
            position = file.tell() - LEAD.size
            number, seconds, key_size, size = LEAD.unpack(lead)
            rest = key_size + (0 if size == DELETION else size)
            if file.tell() + rest + 4 > length:
                return
            content, checksum = file.read(rest), file.read(4)
            if zlib.crc32(content, zlib.crc32(lead)) != int.from_bytes(checksum):
                file.seek(position)
                if any(block.strip(b"\0") for block in iter(lambda: file.read(65536), b"")):
                    raise Refusal("corrupt", file=path.name, position=position)
                return
            value = None if size == DELETION else content[key_size:]
            yield number, seconds * 1000, Item(_utf8(content[:key_size]) or None, value)


def adopt(log: Log, folder: Path) -> Answer:
    """Fill a log that was created in this same transaction."""
    files = [file for file in folder.glob("*.spool") if re.fullmatch("[0-9]+", file.stem) and file.is_file()]
    if not files:
        raise Refusal("no_spool")
    for file in sorted(files, key=lambda file: int(file.stem)):
        for number, at, item in _entries(file):
            if number < log.next:
                log.sql("DELETE FROM records WHERE log = :log AND offset >= :number", number=number)
                log.latest_at = log.value("SELECT at FROM records WHERE log = :log ORDER BY offset DESC") or 0
            log.next, log.latest_at = number + 1, max(at, log.latest_at)
            log.store(number, log.latest_at, item)
    log.start = log.value("SELECT min(offset) FROM records WHERE log = :log") or 0
    log.sql(
        "UPDATE logs SET start = :start, next = :next, latest_at = :at WHERE id = :log",
        start=log.start,
        next=log.next,
        at=log.latest_at,
    )
    log.sql("REPLACE INTO moments SELECT log, at, offset + 1 FROM records WHERE log = :log ORDER BY offset")
    for group, finished in _consumers(folder / "consumers.txt").items():
        log.mark(group, min(max(finished + 1, log.start), log.next), None)
    return log.stat()


def _consumers(path: Path) -> dict[str, int]:
    lines = path.read_bytes().split(b"\n") if path.is_file() else []
    return {good[1].decode(): int(good[2]) for good in map(CONSUMER.fullmatch, lines) if good}
