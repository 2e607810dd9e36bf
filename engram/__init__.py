"""Engram measures what a skill bank or a memory does for a coding agent.

    report = engram.analyze("runs/transfer")
    report.contrasts, report.trajectories, report.tables  # DataFrames

The names below load on first use, so that `import engram` stays instant.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from engram.analysis.load import load
    from engram.analysis.study import Study
    from engram.errors import EngramError, InputError
    from engram.report.build import Report, analyze
    from engram.report.ledger import ledger
    from engram.store.run import Run

__all__ = ["EngramError", "InputError", "Report", "Run", "Study", "analyze", "ledger", "load"]

_HOMES = {
    "EngramError": "engram.errors",
    "InputError": "engram.errors",
    "Report": "engram.report.build",
    "Run": "engram.store.run",
    "Study": "engram.analysis.study",
    "analyze": "engram.report.build",
    "ledger": "engram.report.ledger",
    "load": "engram.analysis.load",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'engram' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__
