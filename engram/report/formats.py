"""The report as terminal text, Markdown and LaTeX. Names and model text stay text in each."""

import re
import textwrap
from typing import TYPE_CHECKING

from engram.report.numbers import Grid

if TYPE_CHECKING:
    from engram.report.build import Report

_TERMINAL_ROWS = 45
_LATEX = {
    **{character: "\\" + character for character in "&%$#_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",
    "*": "{*}",
    "−": "$-$",
    "–": "--",
    "×": r"$\times$",
}


def one_line(text: str) -> str:
    """Without line breaks, or control characters that a terminal would obey."""
    return " ".join(re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text).split())


def as_text(report: "Report") -> str:
    blocks = [wrapped(sentence.text) for sentence in report.opening]
    if report.warnings:
        blocks.append("\n".join(["Warnings", *(wrapped(warning, "- ") for warning in report.warnings)]))
    for section in report.sections:
        if section.text or section.tables:
            heading = one_line(section.title)
            blocks.append("\n".join([heading, "=" * len(heading), *map(wrapped, section.text)]))
        for table in section.tables:
            title = "" if table.title == section.title else one_line(table.title) + "\n"
            blocks.append(title + _text_table(table.grid))
    return "\n\n".join(blocks) + "\n"


def wrapped(text: str, lead: str = "") -> str:
    return textwrap.fill(
        one_line(text),
        110,
        initial_indent=lead,
        subsequent_indent=" " * len(lead),
        break_long_words=False,
        break_on_hyphens=False,
    )


def _text_table(grid: Grid) -> str:
    rows = [[one_line(cell) for cell in row] for row in [grid.header, *grid.rows[:_TERMINAL_ROWS]]]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = [
        "  ".join(
            cell.rjust(width) if numeric else cell.ljust(width)
            for cell, width, numeric in zip(row, widths, grid.numeric, strict=True)
        ).rstrip()
        for row in rows
    ]
    if len(grid.rows) > _TERMINAL_ROWS:
        lines.append(f"... and {len(grid.rows) - _TERMINAL_ROWS:,} more rows, in --json and --html")
    return "\n".join(lines)


def as_markdown(report: "Report") -> str:
    blocks = [f"# {_markdown(report.title)}", *(_markdown(sentence.text) for sentence in report.opening)]
    if report.warnings:
        blocks += ["## Warnings", "\n".join(f"- {_markdown(warning)}" for warning in report.warnings)]
    for section in report.sections:
        blocks += [f"## {_markdown(section.title)}", *map(_markdown, section.text)]
        for table in section.tables:
            if table.title != section.title:
                blocks.append(f"### {_markdown(table.title)}")
            header, rows, numeric = table.grid
            lines = [map(_markdown, header), ("---:" if right else "---" for right in numeric)]
            lines += [map(_markdown, row) for row in rows]
            blocks.append("\n".join(f"| {' | '.join(cells)} |" for cells in lines))
    return "\n\n".join(blocks) + "\n"


def _markdown(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|&#$~])", r"\\\1", one_line(text))


def as_latex(report: "Report") -> str:
    """Tables to paste into a paper. The sentences and warnings go with them, as comments."""
    notes = [report.title, *(sentence.text for sentence in report.opening), *report.warnings]
    blocks = ["\n".join(f"% {one_line(note)}" for note in [r"Needs \usepackage{booktabs}.", *notes])]
    for section in report.sections:
        for table in section.tables:
            header, rows, numeric = table.grid
            head, *body = (" & ".join(map(_latex, row)) + r" \\" for row in [header, *rows])
            columns = "".join("r" if right else "l" for right in numeric)
            lines = [
                r"\begin{table}",
                r"\centering\small",
                rf"\caption{{{_latex(table.title)}}}",
                rf"\label{{tab:{table.name.replace('_', '-')}}}",
                rf"\begin{{tabular}}{{{columns}}}",
                *(r"\toprule", head, r"\midrule", *body, r"\bottomrule"),
                r"\end{tabular}",
                r"\end{table}",
            ]
            blocks.append("\n".join(lines))
    return "\n\n".join(blocks) + "\n"


def _latex(text: str) -> str:
    return one_line(text).translate(str.maketrans(_LATEX))
