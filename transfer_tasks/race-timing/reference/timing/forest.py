# engram-canary-58ceb31d-5be1-448f-b8cb-53a04d0f3bf2
"""Counted B-trees of integers. A version copies the paths that it changes, so old roots stay true."""

import json
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from timing.store import Store

WIDEST = 48
EMPTY = 0


class Node(NamedTuple):
    """A leaf has only keys. In a branch, `keys[i]` is a lower bound of child `i`, except for the first."""

    keys: list[int]
    children: list[int]
    sizes: list[int]

    @property
    def size(self) -> int:
        return sum(self.sizes) if self.children else len(self.keys)

    def child_for(self, key: int) -> int:
        return bisect_right(self.keys, key, 1) - 1


class Forest:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._fresh: dict[int, Node] = {}  # made by the version in progress, which may still alter them
        self._last_id: int = store.value("SELECT max(id) FROM nodes") or EMPTY
        self._saved = lru_cache(maxsize=1024)(self._load)

    def _load(self, id: int) -> Node:
        if id == EMPTY:
            return Node([], [], [])
        return Node(*json.loads(self._store.value("SELECT body FROM nodes WHERE id = ?", id)))

    def _node(self, id: int) -> Node:
        return self._fresh.get(id) or self._saved(id)

    def _adopt(self, node: Node) -> int:
        self._last_id += 1
        self._fresh[self._last_id] = node
        return self._last_id

    def _writable(self, id: int) -> tuple[int, Node]:
        if id not in self._fresh:
            id = self._adopt(Node(*(part.copy() for part in self._saved(id))))
        return id, self._fresh[id]

    def save(self) -> None:
        fresh, self._fresh = self._fresh, {}
        for id, node in fresh.items():
            self._store.run("INSERT INTO nodes VALUES (?, ?)", id, json.dumps(node, separators=(",", ":")))

    def add(self, root: int, key: int) -> int:
        root = self._insert(root, key)
        node = self._fresh[root]
        if len(node.keys) > WIDEST:
            top = Node([0], [root], [node.size])
            self._split(top, 0)
            return self._adopt(top)
        return root

    def _insert(self, id: int, key: int) -> int:
        id, node = self._writable(id)
        if node.children:
            index = node.child_for(key)
            child = node.children[index] = self._insert(node.children[index], key)
            node.sizes[index] += 1
            if len(self._fresh[child].keys) > WIDEST:
                self._split(node, index)
        else:
            node.keys.insert(bisect_left(node.keys, key), key)
        return id

    def _split(self, parent: Node, index: int) -> None:
        left = self._fresh[parent.children[index]]
        right = Node(*(part[WIDEST // 2 :] for part in left))
        for part in left:
            del part[WIDEST // 2 :]
        parent.keys.insert(index + 1, right.keys[0])
        parent.children.insert(index + 1, self._adopt(right))
        parent.sizes[index : index + 1] = [left.size, right.size]

    def remove(self, id: int, key: int) -> int:
        """Thin nodes are not merged: depth is bounded by the number of insertions anyway."""
        id, node = self._writable(id)
        if node.children:
            index = node.child_for(key)
            node.children[index] = self.remove(node.children[index], key)
            node.sizes[index] -= 1
            if not node.sizes[index]:
                for part in node:
                    del part[index]
        else:
            node.keys.remove(key)
        if node.keys:
            return id
        del self._fresh[id]
        return EMPTY

    def size(self, root: int) -> int:
        return self._node(root).size

    def count_below(self, root: int, key: int) -> int:
        node, count = self._node(root), 0
        while node.children:
            index = node.child_for(key)
            count += sum(node.sizes[:index])
            node = self._node(node.children[index])
        return count + bisect_left(node.keys, key)

    def keys_from(self, root: int, key: int) -> Iterator[int]:
        node = self._node(root)
        if node.children:
            for child in node.children[node.child_for(key) :]:
                yield from self.keys_from(child, key)
        else:
            yield from node.keys[bisect_left(node.keys, key) :]
