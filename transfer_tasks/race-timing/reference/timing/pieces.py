# engram-canary-58ceb31d-5be1-448f-b8cb-53a04d0f3bf2
"""Every piece that was fed, and which of those that count is on top at each offset.

A piece is filed under the few aligned blocks, each a power of two long, that make it up. The newest in
a block hides all others in it, however many they are.
"""

from collections.abc import Iterator

from timing.store import Store
from timing.tape import PRESENT

LEVELS = 19


def blocks(low: int, high: int) -> Iterator[tuple[int, int]]:
    """Levels and numbers."""
    level = 0
    while low < high:
        if low % 2:
            yield level, low
        if high % 2:
            yield level, high - 1
        low, high, level = (low + 1) // 2, high // 2, level + 1


class Pieces:
    def __init__(self, store: Store) -> None:
        self._store = store

    def keep(self, mat: str, offset: int, piece: bytes) -> None:
        version = self._store.version
        self._store.run(
            "INSERT INTO pieces VALUES (?, ?, ?, ?, ?)", version, mat, offset, offset + len(piece), piece
        )
        self.turn(version, True)

    def turn(self, version: int, counts: bool) -> tuple[str, int, int]:
        """Gives where the piece lies."""
        mat, low, high = self._store.row("SELECT mat, low, high FROM pieces WHERE version = ?", version)
        add = "INSERT INTO covers VALUES (?, ?, ?, ?)"
        remove = "DELETE FROM covers WHERE (mat, level, number, version) = (?, ?, ?, ?)"
        self._store.run_each(
            add if counts else remove, ((mat, *block, version) for block in blocks(low, high))
        )
        return mat, low, high

    def _tops(self, mat: str, low: int, high: int) -> Iterator[tuple[int, int, int]]:
        sql = (
            "SELECT number, version FROM covers WHERE mat = ? AND level = ? AND number BETWEEN ? AND ?"
            " ORDER BY number DESC, version DESC LIMIT 1"
        )
        for level in range(LEVELS):
            last = (high - 1) >> level
            while top := self._store.row(sql, mat, level, low >> level, last):
                number, version = top
                yield version, max(low, number << level), min(high, (number + 1) << level)
                last = number - 1

    def surface(self, mat: str, low: int, high: int) -> tuple[bytes, bytes]:
        """The bytes, and a mask that is 0 where one is absent."""
        data, mask = bytearray(high - low), bytearray(high - low)
        sql = "SELECT substr(data, ? - low + 1, ?) FROM pieces WHERE version = ?"
        for version, start, stop in sorted(self._tops(mat, low, high)):
            data[start - low : stop - low] = self._store.value(sql, start, stop - start, version)
            mask[start - low : stop - low] = PRESENT * (stop - start)
        return bytes(data), bytes(mask)
