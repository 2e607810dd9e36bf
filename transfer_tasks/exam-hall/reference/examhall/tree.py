# engram-canary-b8f4667f-556c-4222-9814-94a8d32f69b2
"""An immutable ordered set of weighted keys. Keeping an old root keeps the set as it stood.

It serves as a league table (by position), as an index of stretches (the key begins one and the weight
ends it), and as a running maximum.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from random import random

Key = tuple[int, str]
WEIGHTLESS = -(10**30)


class Node:
    __slots__ = ("heaviest", "key", "left", "lot", "right", "size", "weight")
    size: int
    heaviest: int

    def __init__(self, key: Key, weight: int, lot: float, left: Tree, right: Tree) -> None:
        self.key, self.weight, self.lot, self.left, self.right = key, weight, lot, left, right
        count = 1
        if left:
            count += left.size
            if left.heaviest > weight:
                weight = left.heaviest
        if right:
            count += right.size
            if right.heaviest > weight:
                weight = right.heaviest
        self.size, self.heaviest = count, weight

    def over(self, left: Tree, right: Tree) -> Node:
        return Node(self.key, self.weight, self.lot, left, right)


Tree = Node | None


def size(tree: Tree) -> int:
    return tree.size if tree else 0


def plus(tree: Tree, key: Key, weight: int = 0) -> Node:
    if tree is None:
        return Node(key, weight, random(), None, None)
    if key < tree.key:
        child = plus(tree.left, key, weight)
        if child.lot > tree.lot:
            return child.over(child.left, tree.over(child.right, tree.right))
        return Node(tree.key, tree.weight, tree.lot, child, tree.right)
    child = plus(tree.right, key, weight)
    if child.lot > tree.lot:
        return child.over(tree.over(tree.left, child.left), child.right)
    return Node(tree.key, tree.weight, tree.lot, tree.left, child)


def minus(tree: Tree, key: Key) -> Tree:
    assert tree is not None, f"{key} is not in the tree"
    if key == tree.key:
        return _zipped(tree.left, tree.right)
    if key < tree.key:
        return Node(tree.key, tree.weight, tree.lot, minus(tree.left, key), tree.right)
    return Node(tree.key, tree.weight, tree.lot, tree.left, minus(tree.right, key))


def _zipped(low: Tree, high: Tree) -> Tree:
    if not (low and high):
        return low or high
    if low.lot > high.lot:
        return low.over(low.left, _zipped(low.right, high))
    return high.over(_zipped(low, high.left), high.right)


def count_below(tree: Tree, number: int) -> int:
    count = 0
    while tree:
        if tree.key[0] < number:
            count += tree.size - size(tree.right)
            tree = tree.right
        else:
            tree = tree.left
    return count


def first_above(tree: Tree, number: int) -> Key | None:
    found = None
    while tree:
        if tree.key[0] > number:
            found, tree = tree.key, tree.left
        else:
            tree = tree.right
    return found


def keys_from(tree: Tree, position: int) -> Iterator[Key]:
    while tree:
        before = size(tree.left)
        if position < before:
            yield from keys_from(tree.left, position)
        if position <= before:
            yield tree.key
        tree, position = tree.right, max(0, position - before - 1)


def key_at(tree: Tree, position: int) -> Key:
    return next(keys_from(tree, position))


def last_before(tree: Tree, limit: int, measure: Callable[[int], int]) -> Key | None:
    """The last key whose number measures less than the limit. The measure never falls."""
    found = None
    while tree:
        if measure(tree.key[0]) < limit:
            found, tree = tree.key, tree.right
        else:
            tree = tree.left
    return found


def keys_reaching(tree: Tree, limit: int, measure: Callable[[int], int]) -> Iterator[Key]:
    """The keys after that one, in order."""
    while tree:
        if measure(tree.key[0]) >= limit:
            yield from keys_reaching(tree.left, limit, measure)
            yield tree.key
            yield from keys_from(tree.right, 0)
            return
        tree = tree.right


def heaviest_up_to(tree: Tree, number: int) -> int:
    best = WEIGHTLESS
    while tree and tree.heaviest > best:
        if tree.key[0] <= number:
            best = max(best, tree.weight, tree.left.heaviest if tree.left else best)
            tree = tree.right
        else:
            tree = tree.left
    return best


def heaviest_beyond(tree: Tree, number: int) -> int:
    best = WEIGHTLESS
    while tree and tree.heaviest > best:
        if tree.key[0] <= number:
            tree = tree.right
            continue
        best = max(best, tree.weight, tree.right.heaviest if tree.right else best)
        tree = tree.left
    return best


def meeting(tree: Tree, begin: int, end: int) -> Iterator[str]:
    """The names of the stretches that share an instant with this one."""
    while tree and tree.heaviest > begin:
        yield from meeting(tree.left, begin, end)
        if tree.key[0] >= end:
            return
        if tree.weight > begin:
            yield tree.key[1]
        tree = tree.right
