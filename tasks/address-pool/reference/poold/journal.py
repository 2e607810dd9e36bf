"""The old DHCP servers' journals, and taking over their bindings."""

import re
from codecs import BOM_UTF8
from datetime import datetime
from ipaddress import IPv4Address
from pathlib import Path
from typing import NamedTuple

from poold import leasing, space
from poold.registry import NEVER, Registry
from poold.wire import READERS, No

ENTRY = re.compile(
    r"(?P<time>\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:Z|[+-]\d\d:\d\d)) (?P<verb>(?i:bind|free))"
    r" (?P<address>\d{1,3}(?:\.\d{1,3}){3}) (?P<mac>[0-9A-Fa-f:.-]+)(?: (?P<term>\w+))?"
)


class Entry(NamedTuple):
    time: int
    address: IPv4Address
    holder: str
    end: int | None  # None for FREE


def read_entry(text: str) -> Entry:
    match = ENTRY.fullmatch(" ".join(text.split()))
    if match is None or (match["verb"].lower() == "bind") != bool(match["term"]):
        raise ValueError(text)
    mac = bytes.fromhex(re.sub("[:.-]", "", match["mac"]))
    if len(mac) != 6:
        raise ValueError(text)
    time = int(datetime.fromisoformat(match["time"]).timestamp())
    end = None
    if term := match["term"]:
        end = NEVER if term.lower() == "infinite" else time + READERS["ttl"](term)
    return Entry(time, IPv4Address(bytes(map(int, match["address"].split(".")))), mac.hex(":"), end)


def read_journal(content: bytes) -> tuple[list[Entry], int]:
    """The entries in the order in which they take effect, and the number of bad lines."""
    *lines, torn = (line.removeprefix(BOM_UTF8).partition(b"#")[0].strip() for line in content.split(b"\n"))
    entries, bad = [], 1 if torn else 0
    for line in filter(None, lines):
        try:
            entries.append(read_entry(line.decode("ascii")))
        except ValueError:
            bad += 1
    return sorted(entries, key=lambda entry: entry.time), bad


def last_bindings(entries: list[Entry]) -> list[Entry]:
    """The newest first."""
    bound: dict[IPv4Address, Entry] = {}
    for entry in entries:
        earlier = bound.get(entry.address)
        if entry.end is not None:
            bound.pop(entry.address, None)
            bound[entry.address] = entry
        elif earlier and earlier.holder == entry.holder:
            del bound[entry.address]
    return list(reversed(bound.values()))


def settle(registry: Registry, binding: Entry, end: int) -> str:
    """Deal with one survivor, and name the count that it belongs to."""
    identity = f"{binding.time} {binding.address} {binding.holder}"
    if registry.db.execute("SELECT 1 FROM adopted WHERE binding = ?", (identity,)).fetchone():
        return "known"
    pool = registry.innermost(binding.address)
    if pool is None or not space.is_usable(binding.address, pool.net):
        return "outside"
    had_lease = registry.held_by(pool, binding.holder) is not None
    try:
        lease = leasing.claim(registry, pool, binding.holder, binding.address, end)
    except No:
        return "clash"
    leasing.extend(registry, lease, end)
    registry.db.execute("INSERT INTO adopted VALUES (?)", (identity,))
    return "renewed" if had_lease else "adopted"


def adopt(registry: Registry, file: str) -> leasing.Fields:
    try:
        content = Path(file).read_bytes()
    except (OSError, ValueError):
        raise No("no-file") from None
    entries, bad = read_journal(content)
    counts = dict.fromkeys(["adopted", "renewed", "known", "clash", "outside"], 0)
    for binding in last_bindings(entries):
        if binding.end is not None and binding.end > registry.now:
            counts[settle(registry, binding, binding.end)] += 1
    return {**counts, "bad": bad}
