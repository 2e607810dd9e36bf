"""Undoing what variables can hide: named constants, values set aside for one use, and values never used."""

from collections import defaultdict

from engram.audit.tree import Node, descend

_LITERALS = ("number", "string")
_TRIFLE = 6  # nodes


class _Scope:
    def __init__(self) -> None:
        self.reads: defaultdict[str, list[Node]] = defaultdict(list)
        self.writes: defaultdict[str, list[Node]] = defaultdict(list)  # the statements that assign
        self.unsettled: set[str] = set()  # what is assigned within an expression


def see_through_variables(tree: list[Node]) -> list[Node]:
    top, scopes = _scopes(tree)
    readers: defaultdict[str, list[_Scope]] = defaultdict(list)
    writers: defaultdict[str, int] = defaultdict(int)
    for scope in (top, *scopes):
        for name in scope.reads:
            readers[name].append(scope)
        for name in scope.writes.keys() | scope.unsettled:
            writers[name] += 1
    aliased: set[Node] = set()
    for scope in (top, *scopes):
        for name, writes in scope.writes.items():
            if name in scope.unsettled:
                continue
            # A name that another scope reads and does not set is shared with it: a global or a field.
            sharers = [
                other for other in readers[name][:50] if other is not scope and name not in other.writes
            ]
            if scope is top and writers[name] == 1:
                _fill_in_constant(writes, [read for other in readers[name] for read in other.reads[name]])
            if not sharers and name not in (top.writes if scope is not top else ()):
                if reads := scope.reads.get(name):
                    _inline(writes, reads, aliased)
                else:
                    _drop_unused(writes, may_be_exported=scope is top)
    return tree


def _scopes(tree: list[Node]) -> tuple[_Scope, list[_Scope]]:
    top = _Scope()
    scopes = []
    classes = {node.text for outer in tree for node in (outer, *outer.children) if node.label == "class"}
    work = [(top, tree.copy())]
    while work:
        scope, pending = work.pop()
        while pending:
            node = pending.pop()
            if node.label == "member" and node.children[0].text in classes and not node.children[0].children:
                node.label, node.children = "name", []  # `Limits.MOST` is `MOST`
            label = node.label
            if label == "name":
                scope.reads[node.text].append(node)
            elif label == "function" and scope is top:
                scopes.append(_Scope())
                work.append((scopes[-1], node.children.copy()))
            elif node.is_statement and label.startswith(("assign", "update ")) and _sets_a_name(node):
                scope.writes[node.children[0].text].append(node)
                pending += node.children[1:]
            else:
                if label.startswith(("assign", "update ")) and _sets_a_name(node):  # as in `a[i++]`
                    scope.unsettled.add(node.children[0].text)
                pending += node.children
    return top, scopes


def _sets_a_name(node: Node) -> bool:
    return len(node.children) == 2 and node.children[0].label == "name"


def _erase(write: Node) -> None:
    write.label, write.children = "", []


def _fill_in_constant(writes: list[Node], reads: list[Node]) -> None:
    if len(writes) == 1 and writes[0].label == "assign" and reads:
        value = writes[0].children[1]
        if value.label in _LITERALS and not value.children and len(value.text) < 80:
            for read in reads:
                read.become(value)
            _erase(writes[0])


def _drop_unused(writes: list[Node], *, may_be_exported: bool) -> None:
    for write in writes:
        labels = [node.label for node in descend(write.children[1:])]
        if may_be_exported:
            is_dead = (
                0 < len(labels) <= _TRIFLE and "name" not in labels and not write.children[0].text.isupper()
            )
        else:
            is_dead = "call" not in labels or "name" not in labels
        if is_dead:
            _erase(write)


def _inline(writes: list[Node], reads: list[Node], aliased: set[Node]) -> None:
    """A read comes to point at the value, which may be simplified in its turn."""
    if len(writes) != 1 or writes[0].label != "assign":
        return
    value = writes[0].children[1]
    if min(read.start for read in reads) <= value.start:
        return
    if value.label in ("name", *_LITERALS) and not value.children:
        aliased.add(value)
    elif len(reads) > 1 or not value.children or reads[0] in aliased:  # a tree must not multiply
        return
    for read in reads:
        read.label, read.children, read.text = "", [value], ""
    _erase(writes[0])
