# engram-canary-0ee08769-f01f-4e38-9534-5dbecfcadfbf
"""A tree of digests over a set of pages, built alike by the office and by a mirror.

A log of changes would have to remember what was sealed. This depends on the present pages alone.
"""

import json
from collections import defaultdict
from hashlib import blake2b

from registry.papers import Item

DIGITS = "0123456789abcdef"
DEPTH = 3


def page_bytes(page: Item) -> bytes:
    return json.dumps(page, sort_keys=True).encode()


class DigestTree:
    def __init__(self) -> None:
        self._sums: defaultdict[str, int] = defaultdict(int)
        self._leaves: defaultdict[str, dict[str, int]] = defaultdict(dict)

    def put(self, id: str, content: bytes | None) -> None:
        name = id.encode(errors="replace")
        path = blake2b(name).hexdigest()[:DEPTH]
        difference = self._leaves[path].pop(id, 0)
        if content is not None:
            self._leaves[path][id] = int.from_bytes(blake2b(name + b" " + content, digest_size=10).digest())
            difference ^= self._leaves[path][id]
        for length in range(DEPTH + 1):
            self._sums[path[:length]] ^= difference

    @property
    def root(self) -> str:
        return f"{self._sums['']:x}"

    def below(self, path: str) -> dict[str, str]:
        """The digests of a branch's branches or, at the bottom, of its pages."""
        if len(path) == DEPTH:
            return {id: f"{digest:x}" for id, digest in sorted(self._leaves.get(path, {}).items())}
        return {path + digit: f"{total:x}" for digit in DIGITS if (total := self._sums.get(path + digit))}
