# engram-canary-ffd2e3b5-d94f-4f2b-a7fb-1b8d3c3934b0
"""The words of a command line."""

import re

from hustings.refusal import Refusal

NAME = re.compile(r"[a-z][a-z0-9-]{0,31}")
NUMBER = re.compile(r"[0-9]{1,9}")
LARGEST = 999_999_999


def as_name(word: str) -> str:
    if not NAME.fullmatch(word):
        raise Refusal("usage")
    return word


def as_number(word: str, least: int = 0, most: int = LARGEST) -> int:
    if not NUMBER.fullmatch(word) or not least <= int(word) <= most:
        raise Refusal("usage")
    return int(word)


def as_moment(word: str) -> int | str:
    """A revision's number, or a label for one."""
    return int(word) if NUMBER.fullmatch(word) else as_name(word)


class Words:
    """What follows the command's own name. Each word is taken once, from the left."""

    def __init__(self, words: list[str], allowed: tuple[str, ...]) -> None:
        split = next((place for place, word in enumerate(words) if word.startswith("--")), len(words))
        self._plain = words[:split]
        flags, values = words[split::2], words[split + 1 :: 2]
        if len(flags) != len(values) or len(set(flags)) < len(flags) or not set(flags) <= set(allowed):
            raise Refusal("usage")
        self._options = dict(zip(flags, values, strict=True))
        if "--at" in self._options and "--in" in self._options:
            raise Refusal("usage")

    def word(self) -> str:
        if not self._plain:
            raise Refusal("usage")
        return self._plain.pop(0)

    def name(self) -> str:
        return as_name(self.word())

    def number(self, least: int = 0, most: int = LARGEST) -> int:
        return as_number(self.word(), least, most)

    def remaining_names(self) -> list[str]:
        return [self.name() for _ in range(len(self._plain))]

    def end(self) -> None:
        if self._plain:
            raise Refusal("usage")

    def option(self, flag: str, otherwise: int, least: int = 0, most: int = LARGEST) -> int:
        return as_number(self._options[flag], least, most) if flag in self._options else otherwise

    @property
    def moment(self) -> int | str | None:
        return as_moment(self._options["--at"]) if "--at" in self._options else None

    @property
    def petition(self) -> str | None:
        return as_name(self._options["--in"]) if "--in" in self._options else None
