"""Where the shipped tasks and personas are."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parent


def shipped(folder: str) -> Path:
    """A shipped data folder. The checkout wins, since an editable install can hold a stale copy."""
    checkout = PACKAGE.parent
    if (checkout / "pyproject.toml").is_file() and (checkout / "simulated_users").is_dir():
        return checkout / folder
    return PACKAGE / "shipped" / folder
