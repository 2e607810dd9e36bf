"""Three-way merging by lines."""

import re
from difflib import SequenceMatcher

Change = tuple[int, int, tuple[str, ...]]


def _split(text: str) -> list[str]:
    return re.findall(r".*\n|.+", text)


def _changes(base: list[str], text: str) -> set[Change]:
    side = _split(text)
    steps = SequenceMatcher(None, base, side, autojunk=False).get_opcodes()
    return {(low, high, tuple(side[a:b])) for kind, low, high, a, b in steps if kind != "equal"}


def merge(ancestor: str, current: str, sent: str) -> str | None:
    """None if two changes collide."""
    if ancestor == current:
        return sent
    base = _split(ancestor)
    merged: list[str] = []
    previous = (-1, 0)
    for low, high, lines in sorted(_changes(base, current) | _changes(base, sent)):
        if low < previous[1] or (low, high) == previous:
            return None
        merged += [*base[previous[1] : low], *lines]
        previous = low, high
    return "".join(merged + base[previous[1] :])
