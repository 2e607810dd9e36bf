"""One form for each way of saying a thing, so that a copy cannot hide behind another.

A rule takes a node as the grammar gave it, with its first keyword or operator, and gives what replaces it.
"""

import operator
from collections.abc import Callable
from contextlib import suppress

from engram.audit import loops
from engram.audit.tree import Node, statement

Rule = Callable[[Node, str], list[Node]]

_FUNCTIONS = """function_definition function_declaration method_declaration constructor_declaration
    method_definition function_item generator_function_declaration function_expression arrow_function"""
FUNCTIONS = frozenset(_FUNCTIONS.split())
_OPERATORS = {
    **{"and": "and", "&&": "and", "or": "or", "||": "or", "not in": "in", "//": "/"},
    **dict.fromkeys(["==", "!=", "===", "!==", "is", "is not"], "=="),
    **dict.fromkeys(["<", "<=", ">", ">="], "<"),  # a negated or mirrored test is the same test
}
_COMPARISONS = {"<": operator.lt, "<=": operator.le, "==": operator.eq, "!=": operator.ne}
_ARITHMETIC = frozenset("+-*/%|&^")
UNORDERED = frozenset(["and", "or", "==", "<", "+", "*", "&", "|", "^"])


def plain(node: Node, _sign: str) -> list[Node]:
    node.is_statement = node.label.endswith("_statement")
    return [node]


def _unwrap(node: Node, _sign: str) -> list[Node]:
    return node.children


def _block(node: Node, _sign: str) -> list[Node]:
    for child in node.children:
        child.is_statement = True
    return loops.fold_counters(node.children)


def _statements(node: Node, _sign: str) -> list[Node]:
    return [statement(child) for child in node.children]


def _declaration(node: Node, _sign: str) -> list[Node]:
    return [statement(child) for child in node.children if child.children]


def _called(label: str) -> Rule:
    def rename(node: Node, _sign: str) -> list[Node]:
        node.is_statement = node.label.endswith(("_statement", "_clause"))
        node.label = label
        return [node]

    return rename


def _binary(node: Node, sign: str) -> list[Node]:
    node.label, node.text = _OPERATORS.get(sign, sign), sign
    if node.label == "<" and sign[0] == ">":
        node.children.reverse()
        node.text = sign.replace(">", "<")
    return [node]


def _unary(node: Node, sign: str) -> list[Node]:
    if sign in ("!", "not", "&", "*"):
        return node.children
    if sign == "-" and node.children and node.children[0].label == "number":
        return [Node("number", node.start, [], f"-{node.children[0].text}")]
    node.label = f"unary {sign}"
    return [node]


def _same(one: Node, other: Node) -> bool:
    return (one.label, one.text, len(one.children)) == (other.label, other.text, len(other.children)) and all(
        map(_same, one.children, other.children)
    )


def _assignment(node: Node, sign: str) -> list[Node]:
    if len(node.children) < 2:
        return []
    node.label = (
        "assign" if sign in ("=", ":=", "let", "") else f"update {_OPERATORS.get(sign[:-1], sign[:-1])}"
    )
    target, value = node.children[0], node.children[-1]
    if node.label == "assign" and len(value.children) == 2 and value.label in _ARITHMETIC:
        left, right = value.children
        if value.label in UNORDERED and _same(target, right):
            left, right = right, left
        if _same(target, left):
            node.label, node.children = f"update {value.label}", [target, right]
    return [node]


def _step(node: Node, sign: str) -> list[Node]:
    return [Node(f"update {sign[:1]}", node.start, [*node.children, Node("number", node.start, [], "1")])]


def _member(node: Node, _sign: str) -> list[Node]:
    if len(node.children) != 2:
        return node.children
    owner, member = node.children
    if owner.label == "name" and owner.text in ("self", "this", "cls"):
        return [member]
    if member.text == "length":
        return [Node("call", node.start, [owner], "len")]
    return [Node("member", node.start, [owner], member.text)]


def _call(node: Node, _sign: str) -> list[Node]:
    if len(node.children) < 2:
        return node.children
    *callee, last = node.children
    arguments = last.children if last.label == "arguments" else [last]
    if callee[-1].label == "member":
        owners, name = callee[-1].children, callee[-1].text
    elif callee[-1].label == "name":
        owners, name = [owner for owner in callee[:-1] if not owner.is_name("this")], callee[-1].text
    else:
        owners, name = callee, ""
    if name in ("size", "length", "len") and owners and not arguments:
        return [Node("call", node.start, owners, "len")]
    return [Node("call", node.start, owners + arguments, name)]


def _new(node: Node, _sign: str) -> list[Node]:
    parts = [
        part
        for child in node.children
        for part in (child.children if child.label == "arguments" else [child])
    ]
    return [Node("new", node.start, parts)]


def _keyword_argument(node: Node, _sign: str) -> list[Node]:
    return [Node("keyword", node.start, node.children[1:], node.children[0].text)] if node.children else []


def _never_holds(test: Node) -> bool:
    if test.text in _COMPARISONS and [each.label for each in test.children] == ["number", "number"]:
        with suppress(ValueError):  # a number in a spelling that is not known here
            return not _COMPARISONS[test.text](*(float(each.text) for each in test.children))
    return test.text in ("false", "0") and not test.children


def _branch(node: Node, _sign: str) -> list[Node]:
    if node.children and _never_holds(node.children[0]):
        return node.children[-1:] if node.children[-1].label == "if" else []
    node.is_statement = node.label.endswith(("_statement", "_clause"))
    node.label = "if"
    return [node]


def _choice(node: Node, sign: str) -> list[Node]:
    if sign == "if" and len(node.children) == 3:  # Python puts the test second
        node.children[:2] = node.children[1::-1]
    node.label = "if"
    for outcome in node.children[1:]:
        outcome.is_statement = True
    return [node]


def _definition(node: Node, _sign: str) -> list[Node]:
    node.label = "function" if node.label in FUNCTIONS else "class"
    if node.children and node.children[0].label == "name":
        node.text = node.children.pop(0).text
    return [statement(node)]


def _parameters(node: Node, _sign: str) -> list[Node]:
    kept = [child for child in node.children if child.text not in ("self", "cls")]
    return [Node("parameters", node.start, kept)]


_RULES: dict[Rule, str] = {
    _unwrap: """parenthesized_expression typed_parameter formal_parameter parameter_declaration parameter
        required_parameter interpolation cast_expression type_cast_expression as_expression await
        await_expression dimensions_expr with_clause with_item as_pattern_target pointer_declarator
        function_declarator reference_expression format_specifier type_conversion expression_list
        pattern_list tuple_pattern export_statement decorated_definition command_name ERROR""",
    _block: """block statement_block compound_statement class_body constructor_body declaration_list
        statement_list do_group switch_block switch_body""",
    _statements: "expression_statement else_clause finally_clause",
    _declaration: """local_variable_declaration field_declaration lexical_declaration variable_declaration
        declaration var_declaration const_declaration""",
    _binary: "binary_operator boolean_operator comparison_operator binary_expression",
    _unary: "unary_operator not_operator unary_expression pointer_expression",
    _assignment: """assignment augmented_assignment assignment_expression augmented_assignment_expression
        variable_declarator init_declarator let_declaration short_var_declaration assignment_statement
        compound_assignment_expr var_spec const_spec variable_assignment""",
    _step: "update_expression inc_statement dec_statement",
    _member: "attribute field_access member_expression field_expression selector_expression",
    _call: "call call_expression method_invocation",
    _new: "object_creation_expression array_creation_expression new_expression",
    _keyword_argument: "keyword_argument",
    _branch: "if_statement elif_clause if_expression",
    _choice: "conditional_expression ternary_expression",
    _definition: f"{_FUNCTIONS} class_definition class_declaration",
    _parameters: "parameters formal_parameters parameter_list",
    loops.loop: """for_statement enhanced_for_statement for_in_statement while_statement do_statement
        for_expression while_expression loop_expression c_style_for_statement""",
    loops.comprehension: "list_comprehension set_comprehension dictionary_comprehension generator_expression",
    _called("arguments"): "argument_list arguments",
    _called("index"): "subscript array_access subscript_expression index_expression",
    _called("list"): "list tuple set array array_initializer array_expression initializer_list",
    _called("return"): "return_statement return_expression",
    _called("raise"): "raise_statement throw_statement",
    _called("catch"): "except_clause catch_clause",
    _called("default"): "default_parameter typed_default_parameter",
}
RULES = {name: rule for rule, names in _RULES.items() for name in names.split()}
