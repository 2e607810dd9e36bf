"""The command line: a line of JSON for each subject."""

import json
import sys
from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any

from strata import cfg, environment
from strata.layers import Node, Stack, statements_of, true_name
from strata.model import Fault
from strata.solver import Solver

USAGE = "usage: main.py compile|inputs|convert|env FILE...\n       main.py why FILE KEY..."


@lru_cache(maxsize=1)
def compiled(file: str) -> tuple[Solver, Any]:
    solver = Solver(Stack(file).top)
    return solver, solver.solve(solver.value, solver.top)


def why(file: str, key: str) -> object:
    solver, _ = compiled(file)
    node: Node = solver.top
    for name in key.split("."):
        if name not in (members := solver.solve(solver.members, node) or {}):
            raise Fault("missing")
        node = members[name]
    sources = {(spot.file, spot.line) for spot in solver.sources(node)}
    return {"value": solver.solve(solver.value, node), "sources": sorted(sources)}


def inputs(file: str) -> object:
    stack = Stack(file)
    return {"files": sorted(stack.files), "absent": sorted(stack.absent)}


def convert(file: str) -> object:
    if not true_name(file).lower().endswith(".ini"):
        raise Fault("unreadable", file=true_name(file), message="not an INI file")
    return {"text": cfg.write(statements_of(true_name(file)))}


PER_FILE: dict[str, Callable[[str], object]] = {
    "compile": lambda file: {"value": compiled(file)[1]},
    "env": lambda file: {"env": environment.variables(compiled(file)[1])},
    "inputs": inputs,
    "convert": convert,
}


def answer(command: str = "", *subjects: str) -> int:
    describe = PER_FILE.get(command)
    if command == "why" and subjects:
        describe, subjects = partial(why, subjects[0]), subjects[1:]
    if describe is None or not subjects:
        print(USAGE, file=sys.stderr)
        return 2
    sys.set_int_max_str_digits(0)
    failures = 0
    for subject in subjects:
        try:
            print(json.dumps(describe(subject)))
        except (Fault, RecursionError) as fault:
            failures += 1
            print(json.dumps({"error": fault.report if isinstance(fault, Fault) else {"kind": "too-deep"}}))
    return min(failures, 1)
