"""The `engram` command."""

import errno
import sys

import typer

from engram.errors import EngramError, InputError, RunStopped


def build_app() -> typer.Typer:
    from engram.cli import grade, tasks

    app = typer.Typer(
        help="Does a skill bank make a coding agent faster, cheaper or more correct, or only leak the answers?",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
    )
    app.command()(grade.grade)
    app.add_typer(tasks.app, name="tasks")
    return app


def main() -> None:
    try:
        build_app()(prog_name="engram")
    except (EngramError, OSError) as raised:
        error = _in_words(raised) if isinstance(raised, OSError) else raised
        print(f"engram: {error}", file=sys.stderr)
        sys.exit(error.exit_status)


def _in_words(error: OSError) -> EngramError:
    place = f"{error.filename}: " if error.filename else ""
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        return RunStopped(f"{place}the disk is full. Free some space and try again.")
    return InputError(f"{place}{error.strerror or error}.")
