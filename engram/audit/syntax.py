"""From source text to tokens and a neutral tree, by tree-sitter."""

import re
import time
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cache

import tree_sitter

from engram.audit import forms
from engram.audit.languages import language
from engram.audit.tree import Node
from engram.audit.variables import see_through_variables

MAX_NESTING = 200
PARSE_SECONDS = 5  # of CPU; recovery from errors can take quadratic time
_CHUNK_BYTES = 4096
_LONG_NOTE_BYTES = 100

Span = tuple[int, int]


@dataclass
class Syntax:
    """Offsets count bytes."""

    tokens: list[tuple[int, str, str]] = field(default_factory=list)  # offset, kind, text of a name
    tree: list[Node] = field(default_factory=list)
    functions: list[Span] = field(default_factory=list)
    notes: list[Span] = field(default_factory=list)  # long strings
    misread: float = 0  # the share that the grammar could not place
    cut_short: str | None = None  # why a part was left out


class _Is(IntEnum):
    PUNCTUATION = 0
    NAME = 1
    PHRASE = 2
    KEYWORD = 3
    NOISE = 4
    STRING = 5
    NUMBER = 6
    CONSTANT = 7


_KINDS = {
    _Is.NAME: """identifier field_identifier property_identifier shorthand_property_identifier variable_name
        shorthand_property_identifier_pattern private_property_identifier package_identifier
        word this self""",
    _Is.NOISE: """comment line_comment block_comment marginalia import_statement import_from_statement
        future_import_statement import_declaration package_declaration package_clause use_declaration
        preproc_include pass_statement empty_statement global_statement nonlocal_statement line_continuation
        modifiers throws type type_annotation type_arguments type_parameters type_identifier integral_type
        floating_point_type boolean_type void_type generic_type array_type scoped_type_identifier dimensions
        primitive_type sized_type_specifier type_qualifier storage_class_specifier visibility_modifier
        mutable_specifier accessibility_modifier reference_type slice_type pointer_type attribute_item""",
    _Is.STRING: """string string_literal character_literal char_literal template_string raw_string
        raw_string_literal interpreted_string_literal rune_literal regex heredoc_body literal""",
    _Is.NUMBER: """integer float number number_literal integer_literal float_literal int_literal
        decimal_integer_literal hex_integer_literal octal_integer_literal binary_integer_literal
        decimal_floating_point_literal""",
    _Is.CONSTANT: "true false none null null_literal nil undefined boolean_literal",
}
_KIND_OF = {name: kind for kind, names in _KINDS.items() for name in names.split()}
_UNSPOKEN = frozenset("(){};,:")  # layout, which a copy changes freely
_SQL_PLUMBING = re.compile(r"""f?["'](?:PRAGMA|BEGIN|COMMIT|ROLLBACK|SAVEPOINT|RELEASE \w+")""")
_QUOTES = re.compile(r"""^[A-Za-z]{0,2}["'`]+|["'`]+$""")


@cache
def _kinds(grammar: str) -> dict[int, tuple[int, str]]:
    grammar_ = language(grammar)
    kinds = {0xFFFF: (int(_Is.PHRASE), "ERROR")}
    for id in range(grammar_.node_kind_count):
        name = grammar_.node_kind_for_id(id) or ""
        if grammar_.node_kind_is_named(id) and not name.startswith("keyword_"):  # SQL names its keywords
            kinds[id] = (int(_KIND_OF.get(name, _Is.PHRASE)), name)
        else:
            kinds[id] = (int(_Is.PUNCTUATION if name in _UNSPOKEN else _Is.KEYWORD), name)
    return kinds


def _number(text: str) -> str:
    digits = text.replace("_", "").lower().rstrip("lu")
    try:
        return f"{float(int(digits, 16) if digits.startswith('0x') else digits.rstrip('fd')):.15g}"
    except (ValueError, OverflowError):
        return digits


def parse(source: bytes, grammar: str) -> Syntax:
    syntax = Syntax()
    deadline = time.thread_time() + PARSE_SECONDS

    def read(offset: int, _point: tree_sitter.Point) -> bytes:
        if time.thread_time() > deadline:
            syntax.cut_short = f"parsing it takes more than {PARSE_SECONDS} s"
            return b""
        return source[offset : offset + _CHUNK_BYTES]

    root = tree_sitter.Parser(language(grammar)).parse(read).root_node
    syntax.tree = see_through_variables(_convert(root, source, grammar, syntax))
    syntax.misread = min(1.0, syntax.misread / max(1, len(syntax.tokens)))
    return syntax


def _convert(root: tree_sitter.Node, source: bytes, grammar: str, syntax: Syntax) -> list[Node]:
    # This is the audit's inner loop, hence the plain integers and local names.
    kinds, add_token, rules, plain = _kinds(grammar), syntax.tokens.append, forms.RULES, forms.plain
    punctuation, name, phrase, keyword, noise, string, number, _ = map(int, _Is)

    def convert(parent: tree_sitter.Node, label: str, depth: int) -> list[Node]:
        if depth > MAX_NESTING:
            syntax.cut_short = f"its code is nested more than {MAX_NESTING} deep"
            return []
        children: list[Node] = []
        sign = ""
        for child in parent.children:
            kind, child_label = kinds[child.kind_id]
            if kind == punctuation:
                add_token((child.start_byte, "", ""))
            elif kind == name:
                start, end = child.byte_range
                text = source[start:end].decode(errors="replace")
                # Without their names, the columns of all tables look alike.
                what = f"column {text.lower()}" if label == "column_definition" else "name"
                add_token((start, what, text))
                children.append(Node(what, start, [], text))
            elif kind == phrase:
                children += convert(child, child_label, depth + 1)
            elif kind == keyword:
                add_token((child.start_byte, child_label, ""))
                sign = sign or child_label
            elif kind != noise:
                start, end = child.byte_range
                text = source[start:end].decode(errors="replace")
                if kind == string:
                    if end - start >= _LONG_NOTE_BYTES:
                        syntax.notes.append((start, end))
                    if label == "expression_statement":  # a docstring
                        continue
                    add_token((start, "string", "PRAGMA" if _SQL_PLUMBING.match(text) else ""))
                    children.append(convert_string(child, text, depth))
                elif kind == number:
                    add_token((start, "number", ""))
                    children.append(Node("number", start, [], _number(text)))
                else:
                    add_token((start, text.lower(), ""))
                    children.append(Node("constant", start, [], text.lower()))
        if label in forms.FUNCTIONS:
            syntax.functions.append(parent.byte_range)
        elif label == "ERROR":
            syntax.misread += parent.child_count
        return rules.get(label, plain)(Node(label, parent.start_byte, children), sign)

    def convert_string(node: tree_sitter.Node, text: str, depth: int) -> Node:
        inner: list[Node] = []
        if "{" in text:
            for part in node.children:
                if part.type in ("interpolation", "template_substitution"):
                    inner += convert(part, "interpolation", depth + 1)
                    text = text.replace(source[part.start_byte : part.end_byte].decode(errors="replace"), "")
        return Node("string", node.start_byte, inner, _QUOTES.sub("", text[:2000]))

    return convert(root, "ERROR" if root.is_error else "block", 0)


_TOKEN = re.compile(
    rb"""(?P<comment>(?:\#\ |//)[^\n]*|/\*[^*]{0,2000}\*/)|(?P<string>"[^"\n]{0,500}"|'[^'\n]{0,500}')"""
    rb"""|(?P<number>\d[\w.]*)|(?P<name>[\w\x80-\xff]+)|[-+*/<>=!&|%]{1,2}|\S"""
)
_KEYWORDS = """if else elif elsif unless for foreach while until do end in return yield break continue next
    def fun func fn function class struct switch case when match try catch except rescue finally raise throw
    new let val var const local then and or not is with as lambda"""
KEYWORDS = frozenset(_KEYWORDS.split())


def tokenise(source: bytes) -> Syntax:
    """For a language with no grammar here."""
    syntax = Syntax()
    for match in _TOKEN.finditer(source):
        kind, text = match.lastgroup, match[0].decode(errors="replace")
        if kind is None or text in KEYWORDS:
            syntax.tokens.append((match.start(), "" if text in _UNSPOKEN else text, ""))
        elif kind != "comment":
            syntax.tokens.append((match.start(), kind, text if kind == "name" else ""))
            syntax.tree.append(Node(f"loose {kind}", match.start(), [], text))
    return syntax
