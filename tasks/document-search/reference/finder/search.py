"""Narrow the field with the query's rarest part, then judge each candidate from its postings."""

import json
from bisect import insort
from collections import Counter
from collections.abc import Iterator
from typing import Any

from finder.documents import BODY_START
from finder.query import Leaf, Node, Span
from finder.shelf import Shelf

Rank = tuple[int, str]  # minus the score, and the id
VISIBLE = "SELECT version, id, title, tags FROM versions WHERE born <= ?1 AND ?1 < died"
POSITIONS = """SELECT positions FROM own_keys CROSS JOIN postings USING (key, version)
WHERE own_keys.version = ? AND own_keys.key BETWEEN ? AND ?"""


class Search:
    def __init__(self, shelf: Shelf, tree: Node, revision: int) -> None:
        self.shelf, self.tree, self.revision = shelf, tree, revision

    def within(self, spans: list[Span], budget: int) -> set[int] | None:
        select = "SELECT version FROM postings WHERE key BETWEEN ? AND ? LIMIT ?"
        versions = [version for span in spans for version in self.shelf.column(select, *span, budget)]
        return set(versions) if len(versions) < budget else None

    def narrow(self, node: Node, budget: int) -> set[int] | None:
        """Versions that include all matches, or None if that would take more reading than the budget."""
        if isinstance(node, Leaf):
            options = (self.within(spans, budget) for spans in node.slots)
        elif node.operator == "NOT":
            return None
        else:
            options = (self.narrow(part, budget) for part in node.parts)
            if node.operator == "OR":
                sets = list(options)
                return None if None in sets else set().union(*filter(None, sets))
        return next((option for option in options if option is not None), None)

    def candidates(self) -> Iterator[Any]:
        for budget in (30, 1000, 30_000):
            if (versions := self.narrow(self.tree, budget)) is not None:
                chosen = f"{VISIBLE} AND version IN (SELECT value FROM json_each(?2))"
                return self.shelf.sql.execute(chosen, (self.revision, json.dumps(list(versions))))
        return self.shelf.sql.execute(VISIBLE, (self.revision,))

    def judge(self, node: Node, version: int) -> tuple[bool, set[int]]:
        """Whether it matches, and the positions that it marks either way."""
        if isinstance(node, Leaf):
            return self.judge_leaf(node, version)
        verdicts, marks = zip(*(self.judge(part, version) for part in node.parts), strict=True)
        if node.operator in ("NOT", "MUTE"):
            return verdicts[0] != (node.operator == "NOT"), set()
        return (all if node.operator == "AND" else any)(verdicts), set().union(*marks)

    def judge_leaf(self, leaf: Leaf, version: int) -> tuple[bool, set[int]]:
        starts: set[int] = set()
        for offset, spans in enumerate(leaf.slots):
            rows = [row for span in spans for row in self.shelf.column(POSITIONS, version, *span)]
            if leaf.field in ("tag", "year") or not rows:
                return bool(rows), set()
            here = {int(position) - offset for row in rows for position in row.split()}
            starts = starts & here if offset else here
        if leaf.field:
            starts = {start for start in starts if (start < BODY_START) == (leaf.field == "title")}
        return bool(starts), {start + offset for start in starts for offset in range(len(leaf.slots))}

    def page(self, after: Rank | None, limit: int) -> tuple[dict[str, Any], Rank | None]:
        """The answer, and its last hit's rank if more follow."""
        best: list[tuple[Rank, str]] = []
        total, tally = 0, Counter[str]()
        for version, key, title, tags in self.candidates():
            matches, marks = self.judge(self.tree, version)
            if not matches:
                continue
            total += 1
            tally.update(tags.split())
            rank = (-sum(3 if mark < BODY_START else 1 for mark in marks), key)
            if after is None or rank > after:
                insort(best, (rank, title))
                del best[limit + 1 :]
        hits = [
            {"id": key, "title": json.loads(title), "score": -cost} for (cost, key), title in best[:limit]
        ]
        answer = {"revision": self.revision, "total": total, "hits": hits, "tags": tally}
        return answer, best[limit - 1][0] if best[limit:] else None
