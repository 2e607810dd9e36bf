"""A syntax tree that is the same in every language, with nothing in it but what the code does."""

from collections.abc import Iterator


class Node:
    """`text` is a name, a literal or what is called. The bodies of a statement are among its children."""

    __slots__ = ("children", "is_statement", "label", "start", "text")

    def __init__(self, label: str, start: int, children: "list[Node]", text: str = "") -> None:
        self.label = label
        self.start = start
        self.children = children
        self.text = text
        self.is_statement = False

    def is_name(self, text: str) -> bool:
        return self.label == "name" and self.text == text

    def is_number(self, text: str) -> bool:
        return self.label == "number" and self.text == text

    def become(self, other: "Node") -> None:
        self.label, self.children, self.text = other.label, other.children, other.text


def statement(node: Node) -> Node:
    node.is_statement = True
    return node


def descend(roots: list[Node]) -> Iterator[Node]:
    """In no promised order."""
    pending = roots.copy()
    while pending:
        node = pending.pop()
        yield node
        pending += node.children
