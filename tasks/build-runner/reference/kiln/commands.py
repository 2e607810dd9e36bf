"""The command line."""

from fcntl import LOCK_SH
from typing import Any

from kiln.firing import Firing
from kiln.project import Project, Refusal
from kiln.shelf import Shelf
from kiln.walk import Walk


def walk(names: list[str], places: int = 1, dry: bool = False) -> dict[str, Any]:
    if places < 1 or any(name.startswith("-") for name in names):
        raise Refusal("usage")
    project, shelf = Project(), Shelf()
    targets = project.chosen(names)
    with shelf.lock("shelf", mode=LOCK_SH):
        shelf.repair()
        return {"steps": Walk(Firing(project, shelf), dry).through(targets, places)}


def dispatch(words: list[str]) -> dict[str, Any]:
    match words:
        case ["build", "-j", places, *names] if places.isdecimal():
            return walk(names, int(places))
        case ["build" | "plan" as verb, *names]:
            return walk(names, dry=verb == "plan")
        case ["prune", days] if days.isdecimal():
            shelf = Shelf()
            with shelf.lock("shelf"):
                shelf.repair()
                return {"forgotten": shelf.prune(int(days))}
        case ["convert", path]:
            from kiln.makefile import Makefile

            return {"steps": Makefile(path).steps()}
    raise Refusal("usage")
