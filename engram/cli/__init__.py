"""The `engram` command."""

import io
import sys

import typer

from engram.errors import EngramError, in_words


def build_app() -> typer.Typer:
    from engram.cli import (
        audit,
        distill,
        doctor,
        export,
        grade,
        ledger,
        memory,
        reply,
        report,
        run,
        status,
        tasks,
    )

    app = typer.Typer(
        help="Does a skill bank make a coding agent faster, cheaper or more correct, or only leak answers?",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
    )
    app.command()(run.run)
    app.command("evaluate", help=run.EVALUATE)(run.run)
    app.command()(distill.distill)
    app.command()(run.resume)
    app.command()(status.status)
    app.command()(reply.reply)
    app.command()(audit.audit)
    app.command()(report.report)
    app.command()(ledger.ledger)
    app.command()(export.export)
    app.command()(grade.grade)
    app.add_typer(tasks.app, name="tasks")
    app.add_typer(memory.app, name="memory")
    app.command()(doctor.doctor)
    return app


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a terminal that lacks a letter must not end a run
    try:
        build_app()(prog_name="engram")
    except (EngramError, OSError) as raised:
        error = in_words(raised) if isinstance(raised, OSError) else raised
        print(f"engram: {error}", file=sys.stderr)
        sys.exit(error.exit_status)
