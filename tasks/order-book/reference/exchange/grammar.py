"""The shape of each command."""

import re
from typing import Any

Reply = dict[str, Any]
CASH = "CASH"
WORDS = {
    "name": "[a-z0-9-]{1,32}",
    "symbol": "[A-Z0-9]{1,12}",
    "number": "(?=.*[1-9])[0-9]{1,15}",
    "rate": "(?=.{1,15}$)0*(1000|[0-9]{1,3})",
    "style": "IOC|FOK",
    "file": "[^/\0]+",
}
ORDER = "name name symbol number number"
SHAPES = {
    "LIST": ["symbol"],
    "FUND": ["name symbol number"],
    "DRAW": ["name symbol number"],
    "BALANCE": ["name"],
    "BUY": [ORDER, f"{ORDER} style"],
    "SELL": [ORDER, f"{ORDER} style"],
    "AMEND": ["name name number number"],
    "CANCEL": ["name name"],
    "ORDER": ["name name"],
    "TRADES": ["number"],
    "BOOK": ["symbol"],
    "FEES": ["symbol rate rate"],
    "SEQ": ["name number"],
    "SKIP": ["name number"],
    "GATEWAY": ["name"],
    "CLOSE": ["name"],
    "CALL": ["symbol"],
    "UNCROSS": ["symbol"],
    "TAKEOVER": ["file"],
}


class Reject(Exception):
    """Always raised before anything has changed."""

    def __init__(self, reason: str, at: int | None = None) -> None:
        self.reply: Reply = {"reject": reason} if at is None else {"reject": reason, "at": at}


def parse(words: list[str]) -> list[Any]:
    """The verb and its arguments. SEQ's last is the command that it wraps, unread."""
    verb, *rest = words or [""]
    given, wrapped = (rest[:2], [rest[2:]]) if verb == "SEQ" else (rest, [])
    for shape in map(str.split, SHAPES.get(verb, [])):
        pairs = list(zip(shape, given, strict=False))
        if len(shape) == len(given) and all(re.fullmatch(WORDS[kind], word) for kind, word in pairs):
            return [
                verb,
                *(int(word) if kind in ("number", "rate") else word for kind, word in pairs),
                *wrapped,
            ]
    raise Reject("syntax")
