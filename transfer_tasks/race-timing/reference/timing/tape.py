# engram-canary-58ceb31d-5be1-448f-b8cb-53a04d0f3bf2
"""A mat's bytes, with holes, in pages."""

from timing.store import Store

PAGE = 1024
PRESENT = b"\1"


class Tape:
    def __init__(self, store: Store, mat: str) -> None:
        self._store, self._mat = store, mat

    def read(self, start: int, stop: int) -> tuple[bytearray, bytearray]:
        """The bytes, and a mask that is 0 where one is absent."""
        data, mask = bytearray(stop - start), bytearray(stop - start)
        sql = "SELECT number, data, present FROM pages WHERE mat = ? AND number BETWEEN ? AND ?"
        for number, page, present in self._store.run(sql, self._mat, start // PAGE, (stop - 1) // PAGE):
            base = number * PAGE
            low, high = max(start, base), min(stop, base + PAGE)
            data[low - start : high - start] = page[low - base : high - base]
            mask[low - start : high - start] = (present or PRESENT * PAGE)[low - base : high - base]
        return data, mask

    def write(self, offset: int, piece: bytes, given: bytes | None = None) -> None:
        start, end = offset - offset % PAGE, offset + len(piece)
        data, mask = self.read(start, end + -end % PAGE)
        data[offset - start : end - start] = piece
        mask[offset - start : end - start] = given or PRESENT * len(piece)
        for low in range(0, len(data), PAGE):
            present = mask[low : low + PAGE]
            self._store.run(
                "INSERT OR REPLACE INTO pages VALUES (?, ?, ?, ?)",
                self._mat,
                (start + low) // PAGE,
                data[low : low + PAGE],
                present if 0 in present else None,
            )
