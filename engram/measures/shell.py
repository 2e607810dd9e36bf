"""Which files a shell command reads or runs, judged from its text."""

import posixpath
import re
import shlex
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import tree_sitter_bash
from tree_sitter import Language, Node, Parser

_SHOWS_FILES = {"cat", "tac", "bat", "nl", "head", "tail", "less", "more", "sed", "awk", "cut", "fold"}
_SEARCHES = {"grep", "egrep", "rg"}
_SHOWS_NO_LINES = re.compile(r"-[a-zA-Z]*[lLcq][a-zA-Z]*|--files.*|--count|--quiet")
_RUNS_A_SCRIPT = re.compile(r"(ba|z|da)?sh|source|\.|python[\d.]*|node|perl|ruby")
_RUNS_A_COMMAND = {"env", "time", "timeout", "nice", "command", "exec", "sudo", "uv"}
_WRAPPER_ARGUMENT = re.compile(r"-.*|\w+=.*|[\d.]+[smh]?|run")
_MAX_NESTED_SHELLS = 3


class FileUse(NamedTuple):
    word: str  # as typed
    path: str  # joined to the working folder; may be a glob
    runs: bool
    leads: bool  # in the first of several commands, so it ran whatever the exit status says


def file_uses(command: str, folder: str) -> tuple[list[FileUse], str]:
    """The files used, and the working folder after the command."""
    uses = []
    commands = list(_simple_commands(command))
    others = sum(words[0] != "cd" for words in commands)
    first = True
    for program, *arguments in commands:
        operands = [word for word in arguments if not word.startswith("-")]
        name = posixpath.basename(program)
        if name in ("cd", "pushd"):
            folder = resolve(folder, operands[0] if operands else "~")
            continue
        ran = [program] if "/" in program else []
        read = []
        if _RUNS_A_SCRIPT.fullmatch(name):
            ran += operands[:1]
        elif name in _SHOWS_FILES:
            read = operands
        elif name in _SEARCHES and not any(map(_SHOWS_NO_LINES.fullmatch, arguments)):
            read = operands[1:]
        leads, first = first and others > 1, False
        uses += [FileUse(word, resolve(folder, word), word in ran, leads) for word in ran + read]
    return uses, folder


def shows_files(command: str) -> bool:
    """Whether a program that prints files is named anywhere, as after `xargs` or `-exec`."""
    return not _SHOWS_FILES.isdisjoint(re.findall(r"\w+", command))


def resolve(folder: str, word: str) -> str:
    word = re.sub(r"^\$(HOME\b|\{HOME\})", "~", word)
    return posixpath.normpath(word if word.startswith("~") else posixpath.join(folder, word))


@cache
def _bash() -> Language:
    return Language(tree_sitter_bash.language())


def _simple_commands(script: str, depth: int = 0) -> Iterator[list[str]]:
    """Each command's words, in order. A here-document or a comment is no command."""
    pending = [Parser(_bash()).parse(script.encode(errors="replace")).root_node]
    while pending:
        node = pending.pop()
        pending += reversed(node.named_children)
        if node.type != "command":
            continue
        words = _unwrapped(_words(node))
        flag = next((i for i, word in enumerate(words[:-1]) if re.fullmatch(r"-[a-z]*c", word)), None)
        if flag and words[0].endswith("sh") and depth < _MAX_NESTED_SHELLS:
            yield from _simple_commands(words[flag + 1], depth + 1)
        elif words:
            yield words


def _words(command: Node) -> list[str]:
    parts = command.children_by_field_name("name") + command.children_by_field_name("argument")
    if command.parent and command.parent.type == "redirected_statement":
        for redirect in command.parent.children_by_field_name("redirect"):
            if redirect.type == "file_redirect" and redirect.children[0].type == "<":
                parts += redirect.children_by_field_name("destination")
    words: list[str] = []
    for part in parts:
        text = (part.text or b"").decode(errors="replace")
        try:
            text = " ".join(shlex.split(text)) if re.search(r"""['"\\]""", text) else text
        except ValueError:
            continue
        choice = re.fullmatch(r"([^{}\s]*)\{([^{}\s]*,[^{}\s]*)\}([^{}\s]*)", text)
        words += [choice[1] + item + choice[3] for item in choice[2].split(",")] if choice else [text]
    return words


def _unwrapped(words: list[str]) -> list[str]:
    while words and words[0] in _RUNS_A_COMMAND:
        words = words[1:]
        while words and _WRAPPER_ARGUMENT.fullmatch(words[0]):
            words = words[1:]
    return words
