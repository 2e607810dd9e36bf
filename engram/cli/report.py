"""`engram report`"""

import gc
import json
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from engram.errors import InputError


def report(
    sources: Annotated[
        list[Path] | None,
        typer.Argument(metavar="RUN...|JOBS...|TABLE.csv", help="Runs, Harbor job folders, or one CSV."),
    ] = None,
    versus: Annotated[str | None, typer.Option(metavar="ARM", help="The arm to compare with.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON instead of text.")] = False,
    html: Annotated[Path | None, typer.Option(metavar="FILE", help="Write one offline page.")] = None,
    markdown: Annotated[Path | None, typer.Option(metavar="FILE", help="Write Markdown.")] = None,
    latex: Annotated[Path | None, typer.Option(metavar="FILE", help="Write LaTeX tables.")] = None,
    transcripts: Annotated[bool, typer.Option(help="Put the transcripts in the page.")] = True,
    title: Annotated[str | None, typer.Option(metavar="TEXT", help="The report's heading.")] = None,
    ratings: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="A filled-in rating sheet. Give it once per file."),
    ] = None,
    lower_is_better: Annotated[
        list[str] | None, typer.Option(metavar="COLUMN", help="A column of the CSV that should go down.")
    ] = None,
    higher_is_better: Annotated[
        list[str] | None, typer.Option(metavar="COLUMN", help="A column of the CSV that should go up.")
    ] = None,
) -> None:
    """Say how much each arm changed time, tokens, cost and score, and whether to believe it."""
    from engram.analysis.load import load
    from engram.files import write_atomically
    from engram.report.build import analyze

    gc.set_threshold(100_000)  # events hold no cycles, and searching them took a third of the parsing
    sources, ratings = sources or [], ratings or []
    for target in filter(None, (html, markdown, latex)):
        _check_target(target, [*sources, *ratings])
    directions = {"lower_is_better": lower_is_better or [], "higher_is_better": higher_is_better or []}
    studies = [load(*sources, **directions, transcripts=bool(html) and transcripts)] if sources else []
    result = analyze(*studies, versus=versus, ratings=ratings, title=title)
    files: list[tuple[Path | None, Callable[[], str]]] = [
        (html, lambda: result.to_html(transcripts=transcripts)),
        (markdown, result.to_markdown),
        (latex, result.to_latex),
    ]
    print(json.dumps(result.to_dict(), indent=2) if as_json else result.to_text().rstrip(), flush=True)
    for path, write in files:
        if path:
            path.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(path, write().encode(errors="replace"))
            print(f"Wrote {path}", file=sys.stderr)


def _check_target(target: Path, inputs: list[Path]) -> None:
    if target.exists() and not target.is_file():
        raise InputError(f"{target} is not a plain file. Name a file to write.")
    read = [path for source in inputs for path in (source, source / "manifest.json", source / "results.csv")]
    if target.exists() and any(path.exists() and target.samefile(path) for path in read):
        raise InputError(f"{target} is an input of this report. Write to another file.")
