"""A packet is a signature, a checksum, and the changes as compressed JSON."""

import json
import re
import zlib

from fieldnotes.book import Book
from fieldnotes.disk import Stop, slurp, swap_in


def sealed(payload: bytes) -> bytes:
    return b"FNP1" + zlib.crc32(payload).to_bytes(4) + payload


def pack(book: Book, path: str, *ranges: str) -> None:
    spans = []
    for text in ranges:
        parts = re.fullmatch("([a-z]{1,16}):([0-9]{1,9})-([0-9]{1,9})", text)
        if not parts or not 1 <= int(parts[2]) <= int(parts[3]):
            raise Stop("usage")
        spans.append((parts[1], range(int(parts[2]), int(parts[3]) + 1)))
    chosen = [
        change
        for (by, n), change in book.changes.items()
        if not spans or any(by == device and n in numbers for device, numbers in spans)
    ]
    packet = sealed(zlib.compress(json.dumps(chosen).encode()))
    swap_in(path, packet)


def unpack(book: Book, path: str) -> None:
    packet = slurp(path)
    if sealed(packet[8:]) != packet:
        raise Stop("bad-packet")
    try:
        book.receive(json.loads(zlib.decompress(packet[8:])))
    except zlib.error:
        raise Stop("bad-packet") from None
