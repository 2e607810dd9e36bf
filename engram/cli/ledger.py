"""`engram ledger`"""

import json
from pathlib import Path
from typing import Annotated

import typer


def ledger(
    folder: Annotated[Path, typer.Argument(metavar="[DIR]", help="Where to look for runs.")] = Path(),
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON instead of text.")] = False,
) -> None:
    """List every run with its models, hashes, result and departures from the design."""
    from engram.report.ledger import SEARCH_DEPTH, ledger_rows, ledger_text

    rows = ledger_rows(folder)
    if as_json:
        print(json.dumps([row.model_dump() for row in rows], indent=2))
    else:
        print(ledger_text(rows) or f"No run in {folder.resolve()}, or up to {SEARCH_DEPTH} folders below it.")
