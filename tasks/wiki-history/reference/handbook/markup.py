"""Titles, and the references to them in a text."""

import re
from collections.abc import Iterator
from typing import NamedTuple

# The first branch swallows quotations, so that nothing is found in them.
TOKEN = re.compile(r"^>.*|\[\[([^][{}|\n]+)(?:\|([^][{}\n]*))?\]\]|\{\{([^][{}|\n]+)\}\}", re.MULTILINE)


class Reference(NamedTuple):
    start: int
    end: int
    target: str
    includes: bool
    wording: str

    def aimed_at(self, title: str) -> str:
        return "{{" + title + "}}" if self.includes else f"[[{title}|{self.wording}]]"


def tidy(written: object) -> str | None:
    """None if it is no title."""
    if not isinstance(written, str):
        return None
    title = re.sub("[ _]+", " ", written).strip(" ")
    return title if re.fullmatch(r"[^][{}|/#\x00-\x1f]{1,100}", title) else None


def references(text: str) -> Iterator[Reference]:
    for token in TOKEN.finditer(text):
        linked, label, included = token.groups()
        if target := tidy(linked or included):
            yield Reference(*token.span(), target, bool(included), linked if label is None else label)
