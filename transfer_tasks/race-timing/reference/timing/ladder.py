# engram-canary-58ceb31d-5be1-448f-b8cb-53a04d0f3bf2
"""The traces of everyone in one list during one era, as a B-tree that a version copies by paths.

A write moves all who are slower than some time by the same step, so whole subtrees take it as a pending
trace. Those who were in the list when the era opened are not copied in: a stretch of them that has only
moved together is one rung, and is cut when a write falls inside it.
"""

import marshal
from bisect import bisect_left, bisect_right
from collections import Counter, OrderedDict
from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from timing.history import BIBS, Ranking
from timing.store import Store
from timing.traces import NOTHING, Trace, arriving_at, bound_of, followed, lowered, moved

WIDEST = 10
HANDY = 1024
ENDLESS = 2**80


class Rung(NamedTuple):
    key: int  # `time * BIBS + bib` of its first runner
    link: int  # in a leaf, the key before which it ends; otherwise the node below
    trace: Trace  # in a leaf, its first runner's; otherwise a bound for all below
    pending: Trace | None = None  # what the node below has not been told; None in a leaf


class Move(NamedTuple):
    key: int
    step: int = 0  # for this key and all after it
    leaves: bool = False
    arrives_at: int = 0


class Shelf:
    """Nodes, which never change once they are stored."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._newest: int = store.value("SELECT max(id) FROM rungs") or 0
        self._handy: OrderedDict[int, list[Rung]] = OrderedDict()

    def _keep_handy(self, id: int, node: list[Rung]) -> None:
        self._handy[id] = node
        if len(self._handy) > HANDY:
            self._handy.popitem(last=False)

    def fetch(self, id: int) -> list[Rung]:
        if id not in self._handy:
            rows = marshal.loads(self._store.value("SELECT body FROM rungs WHERE id = ?", id))
            self._keep_handy(id, list(map(Rung._make, rows)))
        return self._handy[id]

    def put(self, node: list[Rung]) -> int:
        self._newest += 1
        self._store.run(
            "INSERT INTO rungs VALUES (?, ?)", self._newest, marshal.dumps(list(map(tuple, node)))
        )
        self._keep_handy(self._newest, node)
        return self._newest

    def put_spread(self, rungs: list[Rung]) -> list[Rung]:
        """In as many nodes as they need. Gives the rungs for the level above."""
        count = -(-len(rungs) // WIDEST)
        nodes = [rungs[len(rungs) * n // count : len(rungs) * (n + 1) // count] for n in range(count)]
        return [
            Rung(node[0].key, self.put(node), bound_of([r.trace for r in node]), NOTHING) for node in nodes
        ]


class Ladder:
    def __init__(self, shelf: Shelf, opening: Ranking, root: int | None, unseen: Trace) -> None:
        """`opening` is the list as the era began, and `unseen` the versions since `root` was made."""
        self._shelf, self._opening, self._unseen = shelf, opening, unseen
        self.departed: dict[int, Trace] = {}
        if root is not None:
            self._top = shelf.fetch(root)
        else:
            leader = next(opening.keys_from(0), None)
            self._top = [] if leader is None else [Rung(leader, ENDLESS, arriving_at(1))]

    def _trace_within(self, rung: Rung, key: int) -> Trace:
        if key == rung.key:
            return rung.trace
        return lowered(rung.trace, self._opening.place(key // BIBS) - self._opening.place(rung.key // BIBS))

    def trace_of(self, key: int) -> Trace:
        node, later = self._top, self._unseen
        while True:
            rung = node[bisect_right(node, key, key=lambda rung: rung.key) - 1]
            if rung.pending is None:
                return followed(self._trace_within(rung, key), later)
            node, later = self._shelf.fetch(rung.link), followed(rung.pending, later)

    def reached(self, place: int) -> Iterator[int]:
        """The keys, of those still here, that have been at this place or better."""
        return self._reached(self._top, self._unseen, place)

    def _reached(self, node: list[Rung], later: Trace, place: int) -> Iterator[int]:
        for rung in node:
            if followed(rung.trace, later)[1] > place:
                continue
            if rung.pending is not None:
                yield from self._reached(self._shelf.fetch(rung.link), followed(rung.pending, later), place)
            elif rung.link == rung.key + 1:
                yield rung.key
            else:
                yield from self._head_of(rung, later, place)

    def _head_of(self, rung: Rung, later: Trace, place: int) -> Iterator[int]:
        return takewhile(
            lambda key: key < rung.link and followed(self._trace_within(rung, key), later)[1] <= place,
            self._opening.keys_from(rung.key),
        )

    def advance(self, leaving: list[int], arriving: dict[int, int]) -> int:
        """One version, with a place for each arriving key. Gives the new root, and fills `departed`."""
        steps = Counter(key // BIBS for key in arriving)
        steps.subtract(key // BIBS for key in leaving)
        moves = [Move((time + 1) * BIBS, step) for time, step in steps.items() if step]
        moves += [Move(key, leaves=True) for key in leaving]
        moves += [Move(key, arrives_at=place) for key, place in arriving.items()]
        top = self._rework(self._top, self._unseen, sorted(moves))
        while len(top) > WIDEST:
            top = self._shelf.put_spread(top)
        return self._shelf.put(top)

    def _rework(self, node: list[Rung], later: Trace, moves: list[Move]) -> list[Rung]:
        if not node or node[0].pending is None:
            return self._rework_leaf(node, later, moves)
        rungs: list[Rung] = []
        done = 0
        for index, (key, link, trace, pending) in enumerate(node, 1):
            told = followed(pending or NOTHING, later)
            upto = bisect_left(moves, (node[index].key,), done) if index < len(node) else len(moves)
            if own := moves[done:upto]:
                rungs += self._shelf.put_spread(self._rework(self._shelf.fetch(link), told, own))
                later, done = moved(later, sum(move.step for move in own)), upto
            else:
                rungs.append(Rung(key, link, followed(trace, later), told))
        return rungs

    def _rework_leaf(self, node: list[Rung], later: Trace, moves: list[Move]) -> list[Rung]:
        leaving = {move.key for move in moves if move.leaves}
        cuts = sorted({move.key for move in moves} | {key + 1 for key in leaving})
        rungs = [
            Rung(move.key, move.key + 1, arriving_at(move.arrives_at)) for move in moves if move.arrives_at
        ]
        done = 0
        for key, link, trace, _ in self._cut(node, cuts):
            while done < len(moves) and moves[done].key <= key:
                later, done = moved(later, moves[done].step), done + 1
            if key in leaving:
                self.departed[key] = followed(trace, later)
            else:
                rungs.append(Rung(key, link, followed(trace, later)))
        return sorted(rungs)

    def _cut(self, node: list[Rung], cuts: list[int]) -> Iterator[Rung]:
        for rung in node:
            while (index := bisect_right(cuts, rung.key)) < len(cuts) and cuts[index] < rung.link:
                yield rung._replace(link=cuts[index])
                key = next(self._opening.keys_from(cuts[index]), ENDLESS)
                if key >= rung.link:
                    break
                rung = Rung(key, rung.link, self._trace_within(rung, key))
            else:
                yield rung
