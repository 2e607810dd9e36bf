# engram-canary-400fca66-9ae1-477c-9a20-173fe6bd918d
"""The files of an old box. It counts in tenths of an amp; everything here is in amps, rounded up."""

import os
from pathlib import Path

FACTORY_TENTHS = 320
SETTINGS = "BUDGET.CFG"


def _text(path: Path) -> str:
    try:
        return path.read_bytes().decode("latin-1")
    except FileNotFoundError:
        return ""


def _settings(folder: Path) -> tuple[list[str], bool]:
    """The lines before END, and whether there is one."""
    lines = _text(folder / SETTINGS).split("\n")
    words = [line.strip().upper() for line in lines]
    return (lines[: words.index("END")], True) if "END" in words else (lines, False)


def _seal(setting: str) -> str:
    return f"{sum(setting.encode('latin-1')) % 251:02X}"


def _limit_in(line: str) -> int | None:
    setting, _, seal = line.strip().upper().partition("*")
    key, _, digits = setting.partition("=")
    sound = key == "LIMIT" and digits.isascii() and digits.isdigit() and seal == _seal(setting)
    return int(digits) if sound else None


def read_budget(folder: Path) -> int:
    lines, whole = _settings(folder)
    limits = [tenths for tenths in map(_limit_in, lines) if whole and tenths is not None]
    return -(-min(limits[-1] if limits else FACTORY_TENTHS, FACTORY_TENTHS) // 10)


def write_budget(folder: Path, amps: int) -> None:
    """By renaming, because the box takes half a file as leave to draw all it can."""
    setting = f"LIMIT={amps * 10}"
    others = [line for line in _settings(folder)[0] if _limit_in(line) is None]
    draft = folder / "BUDGET.NEW"
    draft.write_bytes("\n".join([*others, f"{setting}*{_seal(setting)}\r", "END\r\n"]).encode("latin-1"))
    os.replace(draft, folder / SETTINGS)


def last_tick(folder: Path) -> list[int]:
    """The number and level of the last tick whose line is complete."""
    for log in ("RUN.LOG", "RUN.OLD"):
        if lines := _text(folder / log).split("\n")[:-1]:
            number, tenths = lines[-1].split()
            return [int(number, 16), -(-int(tenths) // 10)]
    return [0, 0]
