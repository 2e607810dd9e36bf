"""The languages that are parsed, and how a piece of code is told to be in one."""

import re
from functools import cache
from importlib import import_module

from tree_sitter import Language

_LABELS = {
    "python": "py python python3 py3 pyi pyw ipython pycon",
    "javascript": "js javascript mjs cjs jsx node",
    "typescript": "ts typescript mts cts",
    "tsx": "tsx",
    "java": "java",
    "go": "go golang",
    "rust": "rs rust",
    "c": "c h",
    "sql": "sql sqlite postgresql postgres psql mysql plpgsql",
    "bash": "sh bash shell zsh ksh",
}
# A fence's label or a file's suffix, to its grammar.
GRAMMARS = {label: grammar for grammar, labels in _LABELS.items() for label in labels.split()}

_SIGNS = {
    "python": r"^[ \t]*(?:(?:async )?def \w+\(|(?:if|elif|else|for|while|with|try|except|class)\b.*:[ \t]*$"
    r"|from [\w.]+ import |import [\w.]+$|raise |assert )|\bself\.|\b(?:None|True|False)\b",
    "java": r"\b(?:public|private|static) [\w<\[]|\bSystem\.|\bnew [A-Z]\w*[<\[]"
    r"|\b(?:String|boolean)\b|\bint\[\]",
    "javascript": r"\b(?:const|let|var) [\w\[{]+.* = |\bfunction\b|\) => |===|\bconsole\.",
    "typescript": r"\b(?:const|let) [\w\[{]+.* = |\bfunction\b|\) => |===|: (?:string|number|boolean|void)\b",
    "go": r"^func |:= |\bnil\b|\bfmt\.|^package \w+$",
    "rust": r"\bfn \w+|\blet (?:mut )?\w+|&mut |\w::\w|\bimpl\b|\w!\(",
    "c": r"^#include|\b(?:void|struct|sizeof|char|int|size_t)\b|\w->\w|\bprintf\(",
    "sql": r"\b(?:SELECT|CREATE TABLE|INSERT INTO|PRIMARY KEY|WHERE|JOIN)\b",
    "bash": r"^#!.*sh\b|^[ \t]*(?:fi|done|esac)$|; (?:then|do)$|\"\$[\w{(]|^[ \t]*echo ",
}
_COMPILED_SIGNS = {grammar: re.compile(signs, re.MULTILINE) for grammar, signs in _SIGNS.items()}


def likely_grammars(code: str) -> list[str]:
    """The two grammars most worth trying, best first. Python is always one, as the suite is written in it."""
    sample = "\n".join(line[:200] for line in code[:4000].split("\n"))
    counts = {grammar: len(signs.findall(sample)) for grammar, signs in _COMPILED_SIGNS.items()}
    best = max(counts, key=lambda grammar: counts[grammar])
    return list(dict.fromkeys([best, "python"]))


@cache
def language(grammar: str) -> Language:
    if grammar in ("typescript", "tsx"):
        return Language(getattr(import_module("tree_sitter_typescript"), f"language_{grammar}")())
    return Language(import_module(f"tree_sitter_{grammar}").language())
