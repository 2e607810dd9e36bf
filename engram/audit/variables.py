"""Undoing what variables can hide: named constants, values set aside for one use, and values never used."""

from collections import defaultdict

from engram.audit.tree import Node

_LITERALS = ("number", "string")


class _Scope:
    def __init__(self) -> None:
        self.reads: defaultdict[str, list[Node]] = defaultdict(list)
        self.writes: defaultdict[str, list[Node]] = defaultdict(list)  # the statements that assign


def see_through_variables(tree: list[Node]) -> list[Node]:
    top, scopes = _scopes(tree)
    readers: defaultdict[str, list[_Scope]] = defaultdict(list)
    writers: defaultdict[str, int] = defaultdict(int)
    for scope in (top, *scopes):
        for name in scope.reads:
            readers[name].append(scope)
        for name in scope.writes:
            writers[name] += 1
    for scope in (top, *scopes):
        for name, writes in scope.writes.items():
            # A name that another scope reads and does not set is shared with it: a global or a field.
            sharers = [
                other for other in readers[name][:50] if other is not scope and name not in other.writes
            ]
            if scope is top and writers[name] == 1:
                _fill_in_constant(writes, [read for other in readers[name] for read in other.reads[name]])
            if not sharers and name not in (top.writes if scope is not top else ()):
                _simplify(writes, scope.reads.get(name, []), drop_unused=scope is not top)
    return tree


def _scopes(tree: list[Node]) -> tuple[_Scope, list[_Scope]]:
    top = _Scope()
    scopes = []
    work = [(top, tree.copy())]
    while work:
        scope, pending = work.pop()
        while pending:
            node = pending.pop()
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


def _simplify(writes: list[Node], reads: list[Node], *, drop_unused: bool) -> None:
    if not writes[0].children:
        return
    value = writes[0].children[1]
    if not reads:
        if drop_unused:
            for write in writes:
                if not write.children[1].children:
                    _erase(write)
    elif len(writes) == 1 and writes[0].label == "assign" and min(read.start for read in reads) > value.start:
        is_alias = value.label in ("name", *_LITERALS) and not value.children
        if is_alias or (len(reads) == 1 and value.children):
            # The statement points at its value, which is looked up last: it may be simplified in its turn.
            for read in reads:
                read.label, read.children, read.text = "", [value], ""
            _erase(writes[0])
