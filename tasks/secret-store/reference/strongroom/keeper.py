"""Adopts a dump of Keeper, the older store."""

import base64
import re

from strongroom import grants
from strongroom.forms import LARGEST, Form, Refused, fits
from strongroom.shelves import Shelves


def as_path(name: str) -> str:
    return name.lower().replace(".", "/").replace(" ", "-")


def _value(field: str) -> str | None:
    if field == "-":
        return None
    raw = base64.b64decode(field, validate=True)
    try:
        return raw.decode()
    except UnicodeDecodeError:
        return raw.decode("latin-1")


def _scope(rules: str) -> Form:
    scope: Form = {}
    for rule in rules.split(","):
        parts = re.fullmatch(r"(?:(.+)\.)?\*=(r|w|rw)", rule)
        if not parts or not fits("folder", folder := as_path(parts[1] or "")):
            raise ValueError(rule)
        scope.setdefault(folder, []).extend(right for right in ("read", "write") if right[0] in parts[2])
    return scope


class Adoption:
    def __init__(self, shelves: Shelves) -> None:
        self.shelves = shelves
        self.versions: dict[tuple[str, int], str | None] = {}
        self.logins: set[str] = set()
        self.leavers: dict[int, str] = {}

    def _take(self, number: int, fields: list[str]) -> bool:
        match fields:
            case ["S", name, revision, value] if re.fullmatch("[0-9]+", revision):
                path = as_path(name)
                if fits("path", path) and 1 <= int(revision) <= LARGEST and not self.shelves.locate(path):
                    self.versions[path, int(revision)] = _value(value)
                    return True
            case ["U", login, hashed, rules] if re.fullmatch(r".*\$[0-9a-fA-F]{64}", hashed):
                login = login.lower()
                if fits("name", login) and not grants.lineage(self.shelves.db, login):
                    grants.enrol(
                        self.shelves.db, login, "root", _scope(rules), hashed[-64:].lower(), hashed[:-65]
                    )
                    self.logins.add(login)
                    return True
            case ["X", login]:
                self.leavers[number] = login.lower()
                return True
        return False

    def run(self, file: str) -> Form:
        try:
            with open(file, "rb") as dump:
                lines = dump.read().removeprefix(b"\xef\xbb\xbf").split(b"\n")
        except (OSError, ValueError):
            raise Refused("missing") from None
        skipped = []
        for number, line in enumerate(lines, 1):
            if not line.strip() or line.startswith(b"#"):
                continue
            try:
                used = self._take(number, [field.strip(" \r") for field in line.decode().split("\t")])
            except ValueError:
                used = False
            if not used:
                skipped.append(number)
        for (path, version), value in self.versions.items():
            self.shelves.shelve(path, version, value)
        for number, login in self.leavers.items():
            if login in self.logins:
                grants.end(self.shelves.db, login)
            else:
                skipped.append(number)
        paths = {path for path, _ in self.versions}
        return {"secrets": len(paths), "grants": len(self.logins), "skipped": sorted(skipped)}
