"""`engram export`"""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from engram.errors import InputError


def export(
    run: Annotated[Path, typer.Argument(metavar="RUN", help="A run's folder.")],
    atif: Annotated[
        bool, typer.Option("--atif", help="Write each finished trajectory in Harbor's format, ATIF.")
    ] = False,
    review: Annotated[
        int | None,
        typer.Option(metavar="N", help="Write N trajectories with the arm hidden, and a rating sheet."),
    ] = None,
    seed: Annotated[
        int | None, typer.Option(metavar="N", help="Of the sample. By default the run's.")
    ] = None,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="By default a folder in the run.")] = None,
) -> None:
    """Write a run's trajectories for others to read."""
    if atif == (review is not None):
        raise InputError("Say what to export: either --atif or --review N.")
    if review is None:
        _export_atif(run, out or run / "atif")
    else:
        _export_review(run, review, out or run / "review", seed)


def _export_atif(run: Path, folder: Path) -> None:
    from engram.cli.views import counted
    from engram.report.atif import export_atif
    from engram.store.run import Run

    written, unfinished = export_atif(Run(run), folder)
    print(f"Wrote {counted(written, 'trajectory', 'trajectories')} to {folder}.")
    if unfinished:
        print(f"Left out {unfinished} unfinished. To go on: {shlex.join(['engram', 'resume', str(run)])}")


def _export_review(run: Path, size: int, folder: Path, seed: int | None) -> None:
    from engram.report.review import export_review
    from engram.store.run import Run

    export_review(Run(run), size, folder, seed)
    print(f"Wrote a sample of {size} to {folder}. Give each rater a copy of that folder, and not the run.")
    print("They start at index.html and fill in ratings.csv. Then, with --ratings once per rater:")
    print("  " + shlex.join(["engram", "report", str(run), "--ratings", str(folder / "ratings.csv")]))
