"""Counting, indexing and iterating loops, all as `loop(variable, what it runs over, body...)`."""

from engram.audit.tree import Node, descend, statement

_STEPS = ("update +", "update -")
_LOOK_BACK = 4  # statements before a loop in which its counter may be set


def loop(node: Node, sign: str) -> list[Node]:
    if node.children and node.children[0].label in ("for_clause", "range_clause"):
        node.children[:1] = node.children[0].children
    before = []
    while sign == "for" and node.children and node.children[0].label == "assign":
        before.append(statement(node.children.pop(0)))
    head = [child for child in node.children if not child.is_statement and child.label not in _STEPS]
    steps = [statement(child) for child in node.children if not child.is_statement and child.label in _STEPS]
    body = [child for child in node.children if child.is_statement and child not in steps]
    if len(head) == 1 and head[0].label == "constant" and head[0].text == "false":
        return []
    node.label, node.children = "loop", head + body + steps
    if len(head) >= 2:
        _iterate(node, head[:-1], head[-1], body)
    return [*before, statement(node)]


def comprehension(node: Node, _sign: str) -> list[Node]:
    if not node.children:
        return []
    inner, *clauses = node.children
    for clause in reversed(clauses):
        if clause.label == "for_in_clause" and len(clause.children) >= 2:
            clause.label = "loop"
            _iterate(clause, clause.children[:-1], clause.children[-1], [statement(inner)])
        else:
            clause.label = "if"
            clause.children.append(statement(inner))
        inner = clause
    return [inner]


def _iterate(node: Node, variables: list[Node], over: Node, body: list[Node]) -> None:
    if over.label == "call" and over.text == "range" and over.children:
        first, bound = over.children[:2] if len(over.children) > 1 else (None, over.children[0])
        _count(node, variables[0], first, bound, body)
    elif over.label == "call" and over.text == "enumerate" and over.children:
        node.children = [variables[-1], over.children[0], *body]
    else:
        node.children = [*variables, over, *body]


def _count(node: Node, counter: Node, first: Node | None, bound: Node, body: list[Node]) -> None:
    if bound.label == "+" and len(bound.children) == 2 and bound.children[1].is_number("1"):
        bound = bound.children[0]  # `< n + 1` is `<= n`
    if bound.label == "call" and bound.text == "len" and len(bound.children) == 1:
        bound = bound.children[0]
        for item in descend(body):
            is_lookup = item.label == "index" or item.text in ("get", "charAt")
            if is_lookup and len(item.children) == 2:
                whole, position = item.children
                if whole.is_name(bound.text) and position.is_name(counter.text):
                    item.become(position)
    start = [] if first is None or first.is_number("0") else [first]
    for part in start:
        part.is_statement = False
    node.children = [counter, bound, *start, *body]


def fold_counters(statements: list[Node]) -> list[Node]:
    """`i = a; while i < b: ...; i += 1` becomes the loop that `for i in range(a, b)` is."""
    kept: list[Node] = []
    for node in statements:
        if node.label == "loop" and node.children and node.children[0].label == "<":
            _fold(node, kept)
        kept.append(node)
    return kept


def _fold(node: Node, before: list[Node]) -> None:
    test, *body = node.children
    if len(test.children) != 2:
        return
    for counter, bound in (test.children, test.children[::-1]):
        steps = [step for step in body if step.label in _STEPS and step.children[0].is_name(counter.text)]
        if counter.label != "name" or len(steps) != 1:
            continue
        body.remove(steps[0])
        first = None
        for back in range(1, min(_LOOK_BACK, len(before)) + 1):
            if before[-back].label == "assign" and before[-back].children[0].is_name(counter.text):
                first = before.pop(-back).children[-1]
                break
        _count(node, counter, first, bound, body)
        return
