"""Request lines and answer lines."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from ipaddress import ip_address, ip_network
from typing import Any

from poold.space import SMALLEST_POOL, Address, Network

LONGEST_TERM = 10**9


class No(Exception):
    """A refusal. Its text is the reason word."""


def name(word: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9._:-]{1,64}", word):
        raise ValueError(word)
    return word


def number(low: int = 0, high: int = 10**18) -> Callable[[str], int]:
    def read(word: str) -> int:
        if not re.fullmatch(r"[0-9]{1,18}", word) or not low <= int(word) <= high:
            raise ValueError(word)
        return int(word)

    return read


def address(word: str) -> Address:
    if "%" in word:
        raise ValueError(word)
    return ip_address(word)


def network(word: str) -> Network:
    base, _, bits = word.partition("/")
    net = ip_network(f"{address(base)}/{number()(bits)}")
    if net.num_addresses < SMALLEST_POOL:
        raise ValueError(word)
    return net


READERS: dict[str, Callable[[str], Any]] = {
    **dict.fromkeys(["name", "pool", "holder", "to", "by"], name),
    **dict.fromkeys(["grant", "seq", "upto", "bits"], number()),
    "addr": address,
    "want": address,
    "net": network,
    "ttl": number(1, LONGEST_TERM),
    "cool": number(0, LONGEST_TERM),
    "file": str,
}

# For each verb, the fields that it needs and those that it allows.
GRAMMAR = {
    "POOL": ("name net", "cool by seq"),
    "TAKE": ("pool holder", "want ttl by seq"),
    "CARVE": ("pool name bits holder", "ttl by seq"),
    "RENEW": ("grant ttl", "by seq"),
    "DROP": ("grant", "by seq"),
    "PASS": ("grant to", "by seq"),
    "ADOPT": ("file", "by seq"),
    "FORGET": ("by upto", ""),
    "WHO": ("addr", ""),
    "COUNT": ("pool", ""),
}


@dataclass(frozen=True)
class Order:
    verb: str
    fields: dict[str, Any]
    tag: tuple[str, int] | None

    @property
    def meaning(self) -> str:
        """Equal for all spellings of one request."""
        return spell(self.verb, dict(sorted(self.fields.items())))


def spell(head: str, fields: dict[str, object]) -> str:
    return " ".join([head, *(f"{field}={value}" for field, value in fields.items())])


def read_order(line: str) -> Order:
    """Raises ValueError for anything that deserves `NO syntax`."""
    verb, *words = re.split(" +", line.strip(" "))
    if verb not in GRAMMAR:
        raise ValueError(verb)
    needed, allowed = (set(names.split()) for names in GRAMMAR[verb])
    fields = {}
    for word in words:
        field, _, value = word.partition("=")
        if not value or field in fields or field not in needed | allowed:
            raise ValueError(word)
        fields[field] = READERS[field](value)
    if needed - fields.keys() or ("seq" in allowed and ("by" in fields) != ("seq" in fields)):
        raise ValueError(line)
    tag = (fields.pop("by"), fields.pop("seq")) if "seq" in fields else None
    return Order(verb, fields, tag)
