"""Turns the plain kind of Makefile into steps."""

import re
import shlex
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from kiln.project import Refusal

ASSIGNMENT = re.compile(r"([\w.-]+)\s*([:+]?=)\s*(.*)")
REFERENCE = re.compile(r"\$(?:\(([^)]*)\)|\{([^}]*)\}|([$@<^]))")


def joined_lines(text: str) -> Iterator[tuple[int, str]]:
    number = 1
    for line in re.split(r"(?<!\\)\n", text):
        yield number, re.sub(r"[ \t]*\\\n[ \t]*", " ", line)
        number += line.count("\n") + 1


class Makefile:
    def __init__(self, path: str) -> None:
        self.variables: dict[str, tuple[str, bool]] = {}  # the text, and whether it is expanded on use
        self.prerequisites: defaultdict[str, list[str]] = defaultdict(list)
        self.commands: dict[str, list[str]] = {}
        try:
            text = Path(path).read_text("utf-8-sig")
        except (OSError, ValueError):
            raise Refusal("bad-file") from None
        targets: list[str] | None = None
        block: list[str] = []
        for number, line in joined_lines(text):
            statement = line.partition("#")[0].strip()
            if line.startswith("\t") and line.strip():
                if targets is None:
                    raise Refusal("syntax", line=number)
                block.append(line.strip())
                for target in targets:
                    self.commands.setdefault(target, block)
            elif assignment := ASSIGNMENT.fullmatch(statement):
                self._assign(*assignment.groups())
                targets = None
            elif statement.count(":") == 1:
                targets, needs = (self._expand(side).split() for side in statement.split(":"))
                block = []
                for target in targets:
                    self.prerequisites[target] += needs
            elif statement:
                raise Refusal("syntax", line=number)

    def _assign(self, name: str, operator: str, text: str) -> None:
        before, lazy = "", operator != ":="
        if operator == "+=" and name in self.variables:
            before, lazy = self.variables[name][0] + " ", self.variables[name][1]
        self.variables[name] = before + (text if lazy else self._expand(text)), lazy

    def _expand(self, text: str, within: tuple[str, ...] = ()) -> str:
        def value(reference: re.Match[str]) -> str:
            name = "".join(reference.groups(""))
            if name in within:
                raise Refusal("loop")
            found, lazy = self.variables.get(name, ("$" if name == "$" else "", False))
            return self._expand(found, (*within, name)) if lazy else found

        return REFERENCE.sub(value, text)

    def _files(self, target: str, seen: set[str]) -> Iterator[str]:
        for need in self.prerequisites[target]:
            if need not in seen:
                seen.add(need)
                yield from self._files(need, seen) if need in self.prerequisites[".PHONY"] else [need]

    def _shell(self, command: str) -> str:
        expanded = self._expand(command)
        bare = expanded.lstrip("@-")
        call = f"/bin/sh -c {shlex.quote(bare)}"
        return f"({call} || true)" if "-" in expanded.removesuffix(bare) else call

    def steps(self) -> dict[str, object]:
        steps: dict[str, object] = {}
        for target, commands in self.commands.items():
            if target not in self.prerequisites[".PHONY"]:
                files = list(self._files(target, set()))
                for sign, words in (("@", [target]), ("<", files[:1]), ("^", files)):
                    self.variables[sign] = " ".join(words), False
                steps[target] = {"in": files, "out": [target], "run": " && ".join(map(self._shell, commands))}
        return steps
