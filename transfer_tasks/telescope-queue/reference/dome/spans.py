# engram-canary-2226475b-49ae-4a31-bfe3-36c2779d5fb8
"""Finding what overlaps a stretch of slots, without walking either the slots or the whole collection."""

from collections.abc import Hashable, Iterator
from typing import Generic, TypeVar

from dome.slots import Span

Label = TypeVar("Label", bound=Hashable)


class SpanIndex(Generic[Label]):
    """A span is shelved by its length, in a bin that is wider than it: so it reaches only the next bin."""

    def __init__(self) -> None:
        self._shelves: dict[int, dict[int, dict[tuple[Span, Label], None]]] = {}

    def add(self, span: Span, label: Label) -> None:
        bits = (span[1] - span[0]).bit_length()
        self._shelves.setdefault(bits, {}).setdefault(span[0] >> bits, {})[span, label] = None

    def remove(self, span: Span, label: Label) -> None:
        bits = (span[1] - span[0]).bit_length()
        bins = self._shelves[bits]
        del bins[span[0] >> bits][span, label]
        if not bins[span[0] >> bits]:
            del bins[span[0] >> bits]

    def overlapping(self, first: int, stop: int) -> Iterator[tuple[Span, Label]]:
        for bits, bins in self._shelves.items():
            near = range((first >> bits) - 1, (stop >> bits) + 1)
            for number in near if len(near) <= len(bins) else bins:
                for span, label in bins.get(number, ()):
                    if span[0] < stop and first < span[1]:
                        yield span, label
