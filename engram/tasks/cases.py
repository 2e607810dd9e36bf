"""The cases in a folder of tests, read from their source. No submission can change this list."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from engram.errors import InputError
from engram.files import files_in, read_text
from engram.tasks.capabilities import DOMAIN

CITATION = re.compile(r"\b(?:R\d+\.\d+|F\d+)\b")
Function = ast.FunctionDef | ast.AsyncFunctionDef


@dataclass(frozen=True)
class Case:
    """A test function. With parameters, it passes when every row does."""

    name: str  # as pytest names it: test_holds.py::test_expiry
    cites: tuple[str, ...]
    capability: str

    @property
    def file(self) -> str:
        return self.name.partition("::")[0]

    @property
    def function(self) -> str:
        return self.name.rpartition("::")[2]


def find_cases(folder: Path) -> list[Case]:
    cases: dict[str, Case] = {}
    for file in files_in(folder):
        if re.fullmatch(r"test_.*\.py|.*_test\.py", Path(file).name):
            for name, function in _tests(_parse(folder / file).body, file):
                if name in cases:
                    raise InputError(
                        f"{folder / file}, line {function.lineno}: {function.name} is there twice."
                    )
                cases[name] = _describe(name, function, folder / file)
    return list(cases.values())


def _parse(path: Path) -> ast.Module:
    try:
        return ast.parse(read_text(path))
    except SyntaxError as error:
        raise InputError(f"{path}, line {error.lineno}: {error.msg}.") from None
    except (ValueError, RecursionError, MemoryError) as error:
        raise InputError(f"{path} cannot be read as Python: {error}.") from None


def _tests(body: list[ast.stmt], prefix: str) -> Iterator[tuple[str, Function]]:
    for node in body:
        if isinstance(node, Function) and node.name.startswith("test"):
            if not any("fixture" in ast.unparse(mark).partition("(")[0] for mark in node.decorator_list):
                yield f"{prefix}::{node.name}", node
        elif isinstance(node, ast.ClassDef) and (node.name.startswith("Test") or node.bases):
            yield from _tests(node.body, f"{prefix}::{node.name}")


def _describe(name: str, function: Function, path: Path) -> Case:
    for mark in function.decorator_list:
        if isinstance(mark, ast.Call) and ast.unparse(mark.func).endswith("mark.case"):
            try:
                cites = tuple(str(ast.literal_eval(cited)) for cited in mark.args)
                options = {option.arg: ast.literal_eval(option.value) for option in mark.keywords}
            except ValueError:
                raise InputError(
                    f"{path}, line {mark.lineno}: the `case` mark takes plain strings."
                ) from None
            return Case(name, cites, str(options.get("capability", DOMAIN)))
    return Case(name, tuple(CITATION.findall(ast.get_docstring(function) or "")), DOMAIN)
