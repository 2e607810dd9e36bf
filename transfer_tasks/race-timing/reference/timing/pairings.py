# engram-canary-58ceb31d-5be1-448f-b8cb-53a04d0f3bf2
"""Every list that a chute has given, as tries whose nodes are named by their content.

Two lists share whatever they agree on, so comparing them costs only where they differ.
"""

import hashlib
import json
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from timing.store import Store

BLANK = ""
TOP, DIGIT = 16, 4  # in bits of a bib


class Pairings:
    def __init__(self, store: Store) -> None:
        self._store = store

    def _node(self, name: str) -> dict[int, Any]:
        """By digit: the name of a node, or at the bottom a tick."""
        sql = "SELECT body FROM pairings WHERE name = ?"
        return dict(json.loads(self._store.value(sql, name))) if name else {}

    def extended(self, name: str, ticks: dict[int, int], shift: int = TOP) -> str:
        if not ticks:
            return name
        node = self._node(name)
        shares: dict[int, dict[int, int]] = defaultdict(dict)
        for bib, tick in ticks.items():
            shares[bib >> shift][bib % (1 << shift)] = tick
        for digit, share in shares.items():
            node[digit] = self.extended(node.get(digit, BLANK), share, shift - DIGIT) if shift else share[0]
        body = json.dumps(sorted(node.items()))
        name = hashlib.sha256(body.encode()).hexdigest()[:32]
        self._store.run("INSERT OR IGNORE INTO pairings VALUES (?, ?)", name, body)
        return name

    def difference(
        self, old: str, new: str, base: int = 0, shift: int = TOP
    ) -> Iterator[tuple[int, int, int]]:
        """Bibs and ticks, with -1 for a pair that goes and 1 for one that comes."""
        before, after = self._node(old), self._node(new)
        for digit in {digit for digit, _ in before.items() ^ after.items()}:
            bib = base + (digit << shift)
            if shift:
                yield from self.difference(
                    before.get(digit, BLANK), after.get(digit, BLANK), bib, shift - DIGIT
                )
            else:
                yield from (
                    (bib, node[digit], step) for node, step in ((before, -1), (after, 1)) if digit in node
                )
