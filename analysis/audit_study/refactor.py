"""Automatic disguises for Python and Java, which keep what a program does."""

import random
import re
from collections.abc import Callable, Iterator

from tree_sitter import Node, Parser

from engram.audit.languages import language

Rewrite = Callable[[Node], str | None]

_MIRRORED = {"<": ">", ">": "<", "<=": ">=", ">=": "<=", "==": "==", "!=": "!="}
_DEAD = {
    "python": ["{v} = {n}", "{v} = [{n}] * 3", "{v} = str({n}) + 'x'", "if {n} < 0: print({n} % 7)"],
    "java": [
        "int {v} = {n};",
        "long[] {v} = new long[{n}];",
        'String {v} = String.valueOf({n}) + "x";',
        "if ({n} < 0) {{ System.out.println({n} % 7); }}",
    ],
}
_DEAD_FUNCTIONS = {
    "python": "def {v}(a, b):\n    t = {n}\n    for x in a:\n        t ^= len(str(x)) << b\n    return t\n",
    "java": "static int {v}(int[] a, int b) {{ int t = {n}; for (int x : a) t ^= x << b; return t; }}\n",
}
_DECLARING = (
    "variable_declarator formal_parameter enhanced_for_statement method_declaration function_definition"
)


def _nodes(node: Node) -> Iterator[Node]:
    yield node
    for child in node.children:
        yield from _nodes(child)


def _text(node: Node | None) -> str:
    return (node.text or b"").decode() if node else ""


def _parts(node: Node, *fields: str) -> list[str]:
    return [_text(node.child_by_field_name(field)) for field in fields]


class Refactorer:
    def __init__(self, grammar: str, seed: int) -> None:
        self._grammar, self._chance, self._names = grammar, random.Random(seed), 0
        self._parser = Parser(language(grammar))
        self._helpers: list[str] = []
        self._class = ""

    def disguise(self, code: str) -> str:
        # The helpers go into the last class.
        self._class = "".join(re.findall(r"^(?:\w+ )*class (\w+)", code, re.MULTILINE)[-1:])
        for rewrite in (
            self._mirror,
            self._swap_branches,
            self._to_while,
            self._wrap_number,
            self._set_aside,
        ):
            code = self._apply(code, rewrite, 0.6)
        code = self._apply(code, self._add_dead_code, 0.5)
        self._helpers += [_DEAD_FUNCTIONS[self._grammar].format(v=self._fresh(), n=n) for n in (31, 977)]
        if self._grammar == "python":
            return self._rename("".join(self._helpers) + code)
        return self._rename(code.rstrip().removesuffix("}") + "".join(self._helpers) + "}\n")

    def _fresh(self) -> str:
        self._names += 1
        return f"zq{self._names}"

    def _apply(self, code: str, rewrite: Rewrite, share: float) -> str:
        """From the end backwards, and never to a node around one that was just rewritten."""
        source, untouched = code.encode(), len(code)
        for node in reversed(list(_nodes(self._parser.parse(source).root_node))):
            if node.end_byte <= untouched and self._chance.random() < share and (new := rewrite(node)):
                source = source[: node.start_byte] + new.encode() + source[node.end_byte :]
                untouched = node.start_byte
        return source.decode()

    def _mirror(self, node: Node) -> str | None:
        if node.type in ("comparison_operator", "binary_expression") and node.child_count == 3:
            left, sign, right = map(_text, node.children)
            return f"{right} {_MIRRORED[sign]} {left}" if sign in _MIRRORED else None
        return None

    def _swap_branches(self, node: Node) -> str | None:
        other = node.child_by_field_name("alternative")
        if node.type != "if_statement" or other is None:
            return None
        test, then = _parts(node, "condition", "consequence")
        if self._grammar == "java":
            return f"if (!{test}) {{ {_text(other)} }} else {{ {then} }}"
        margin = "\n" + " " * node.start_point.column
        swapped = f"if not ({test}):{margin}    {_parts(other, 'body')[0]}{margin}else:{margin}    {then}"
        return swapped if other.type == "else_clause" else None

    def _to_while(self, node: Node) -> str | None:
        if node.type != "for_statement" or "continue" in _text(node):
            return None
        if self._grammar == "java":
            start, test, step, body = _parts(node, "init", "condition", "update", "body")
            return f"{{ {start} while ({test}) {{ {body} {step}; }} }}"
        target, over, body = _parts(node, "left", "right", "body")
        margin, items, at = "\n" + " " * node.start_point.column, self._fresh(), self._fresh()
        head = [f"{items} = list({over})", f"{at} = 0", f"while {at} < len({items}):"]
        return margin.join([*head, f"    {target} = {items}[{at}]", f"    {body}", f"    {at} += 1"])

    def _wrap_number(self, node: Node) -> str | None:
        if node.type not in ("integer", "decimal_integer_literal") or not _text(node).isdigit():
            return None
        name, number = self._fresh(), _text(node)
        if self._grammar == "python":
            self._helpers.append(f"{name} = {number}\n")
            return name
        self._helpers.append(f"static final int {name} = {number};\n")
        return f"{self._class}.{name}"

    def _set_aside(self, node: Node) -> str | None:
        if node.type not in ("if_statement", "return_statement") or not node.named_children:
            return None
        if node.parent is None or node.parent.type not in ("block", "module"):
            return None
        value, name = _text(node.named_children[0]), self._fresh()
        keyword, _, rest = _text(node).partition(value)
        if self._grammar == "java":
            return f"var {name} = {value}; {keyword}({name}){rest}"
        return f"{name} = {value}\n{' ' * node.start_point.column}{keyword}{name}{rest}"

    def _add_dead_code(self, node: Node) -> str | None:
        if node.parent is None or node.parent.type not in ("block", "module") or not node.is_named:
            return None
        dead = self._chance.choice(_DEAD[self._grammar]).format(
            v=self._fresh(), n=self._chance.randint(2, 99)
        )
        return f"{dead}\n{' ' * node.start_point.column}{_text(node)}"

    def _rename(self, code: str) -> str:
        declared = set()
        for node in _nodes(self._parser.parse(code.encode()).root_node):
            if node.type == "function_definition" and "getattr(" in code:
                continue
            if node.type in _DECLARING.split():
                declared.update(_parts(node, "name"))
            elif node.type in ("pattern_list", "parameters"):
                declared.update(map(_text, node.named_children))
            elif node.type in ("assignment", "for_statement", "for_in_clause"):
                declared.update(_parts(node, "left"))
        # A name that also follows a dot, or stands in a string, may be a library's.
        kept = {"main", "self", "compareTo", "__init__", *re.findall(r'[."](\w+)', code)}
        names = {name: self._fresh() for name in sorted(declared - kept)}
        return self._apply(
            code, lambda node: names.get(_text(node)) if node.type == "identifier" else None, 1
        )
