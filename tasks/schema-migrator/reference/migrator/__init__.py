"""Applies SQL scripts to a SQLite database, and keeps its records in that database."""

from typing import Any

Report = dict[str, Any]


class Halt(Exception):
    """Ends the command with an error word and its particulars."""
