# engram-canary-58ceb31d-5be1-448f-b8cb-53a04d0f3bf2
"""From a mat's ticks to instants, by the marks in use: the anchors."""

from collections.abc import Iterable, Iterator

from timing.fields import LARGEST
from timing.store import Store

TRUE_TIME = -1  # the boot of reads that came with an instant, which is then their tick
BEYOND = LARGEST + 1
Anchor = tuple[int, int]  # tick, instant
Span = tuple[int, int]  # of ticks, both ends included


class Clock:
    """It remembers the last line that it used, so make a new one when anchors have changed."""

    def __init__(self, store: Store, mat: str, boot: int) -> None:
        self._store, self._mat, self._boot = store, mat, boot
        self._line: list[Anchor] = []
        self._line_serves = range(0)

    def _up_to(self, tick: int) -> list[Anchor]:
        sql = (
            "SELECT tick, at FROM anchors WHERE mat = ? AND boot = ? AND tick <= ? ORDER BY tick DESC LIMIT 2"
        )
        return self._store.rows(sql, self._mat, self._boot, tick)

    def _after(self, tick: int) -> list[Anchor]:
        sql = "SELECT tick, at FROM anchors WHERE mat = ? AND boot = ? AND tick > ? ORDER BY tick LIMIT 2"
        return self._store.rows(sql, self._mat, self._boot, tick)

    def _find_line(self, tick: int) -> None:
        before, after = self._up_to(tick), self._after(tick)
        self._line_serves = range(before[0][0] if before else 0, after[0][0] if after else BEYOND)
        self._line = [before[0], after[0]] if before and after else sorted(before + after)
        if len(self._line) == 1:
            self._line.append((self._line[0][0] + 1, self._line[0][1] + 1))

    def instant(self, tick: int) -> int | None:
        if self._boot == TRUE_TIME:
            return tick
        if tick not in self._line_serves:
            self._find_line(tick)
        if not self._line:
            return None
        (left, start), (right, end) = self._line
        at = start + (tick - left) * (end - start) // (right - left)
        return at if 0 <= at <= LARGEST else None

    def _reach(self, tick: int) -> Span:
        # Next to the outermost anchor, a change also swings the line that goes on beyond it.
        before, after = self._up_to(tick - 1), self._after(tick)
        low = before[0][0] if len(before) == 2 else 0
        high = after[0][0] if len(after) == 2 else BEYOND
        return low, high

    def disturbed_by(self, ticks: Iterable[int]) -> Iterator[Span]:
        """Disjoint spans that hold every tick whose line changed with the anchors at these ticks."""
        covered = -1
        for low, high in sorted(map(self._reach, ticks)):
            if high > covered:
                yield max(low, covered + 1), high
                covered = high
