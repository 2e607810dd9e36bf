"""Keeps a helper of the checks from giving away the stages that are still to come."""

import ast
import re

MARK = re.compile(r"  # from stage (\d+)$")
DEFINITION = re.compile(r"\s*(def|class|import|from) ")
DEFINED = re.compile(r"^\s*(?:def|class) (\w+)", re.MULTILINE)


def as_of(source: str, stage: int) -> str:
    """The source without the statements that are marked `# from stage N` for a later stage."""
    lines = source.split("\n")
    marks = {number: int(found[1]) for number, line in enumerate(lines, 1) if (found := MARK.search(line))}
    if not marks:
        return source
    spans = [_span(node) for node in ast.walk(ast.parse(source)) if isinstance(node, ast.stmt)]
    withheld: set[int] = set()
    for number in (number for number, first_stage in marks.items() if first_stage > stage):
        span = min((span for span in spans if number in span), key=len, default=range(number, number + 1))
        first = span.start
        while first > 1 and not lines[first - 2].strip():
            first -= 1
        withheld.update(range(first, span.stop))
    return "\n".join(MARK.sub("", line) for number, line in enumerate(lines, 1) if number not in withheld)


def only_adds_definitions(source: str, stage: int) -> bool:
    """Whether that stage leaves the helpers of earlier stages as they were."""
    from unittest import TestCase  # only a proof needs it, and every worker imports this module

    arriving = [
        line for line in source.split("\n") if (found := MARK.search(line)) and int(found[1]) == stage
    ]
    names = {name for line in arriving for name in DEFINED.findall(line)}
    overriding = names & {*DEFINED.findall(as_of(source, stage - 1)), *dir(TestCase)}
    return all(map(DEFINITION.match, arriving)) and not overriding


def _span(statement: ast.stmt) -> range:
    decorators = getattr(statement, "decorator_list", [])
    first = min([statement.lineno, *(decorator.lineno for decorator in decorators)])
    return range(first, (statement.end_lineno or statement.lineno) + 1)
