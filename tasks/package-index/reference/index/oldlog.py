"""The old registry's log."""

import re
from datetime import datetime
from typing import NamedTuple

from index.notation import Problem, spelled
from index.shelf import Change, Upload

THEIR_PHASES = {"alpha": "a", "beta": "b", "rc": "rc"}


class Event(NamedTuple):
    time: datetime
    line: int
    release: tuple[str, str]
    upload: Upload | None
    reason: str | None


def _name(theirs: str) -> str:
    return theirs.lower().replace("_", "-").replace("/", ".")


def _version(theirs: str) -> str:
    numbers, phase, step = spelled(r"v?(\d+(?:\.\d+){0,2})(?:\.(alpha|beta|rc)(\d+))?", theirs).groups()
    final = ".".join(str(int(number)) for number in f"{numbers}.0.0".split(".")[:3])
    return f"{final}-{THEIR_PHASES[phase]}{int(step)}" if phase else final


def _terms(condition: str) -> str:
    if series := re.fullmatch(r"~>\s*v?((\d+(?:\.\d+)?)\.\d+)|v?((\d+(?:\.\d+)?))\.x", condition):
        *stem, last = (series[2] or series[4]).split(".")
        return f">={_version(series[1] or series[3])} <{_version('.'.join([*stem, str(int(last) + 1)]))}"
    sign, version = spelled(r"([<>!]?=|[<>])?\s*(.+)", condition).groups()
    return (sign or "=") + _version(version)


def _requires(field: str) -> dict[str, str]:
    terms: dict[str, list[str]] = {}
    for entry in filter(None, map(str.strip, field.split(";"))):
        name, conditions = spelled(r"([\w/.-]+)\s*(.*)", entry).groups()
        terms.setdefault(_name(name), []).extend(
            _terms(c.strip()) for c in conditions.split(",") if conditions
        )
    return {name: " ".join(listed) or "*" for name, listed in terms.items()}


def _event(line: int, text: str) -> Event:
    time, action, name, version, *more = map(str.strip, text.split("\t"))
    moment = datetime.fromisoformat(spelled(r".+:.+(Z|[+-]\d\d:?\d\d)", time)[0])
    release = _name(name), _version(version)
    if spelled("push|pull|unpull", action.lower())[0] != "push":
        return Event(
            moment, line, release, None, "".join(more[:1]) or "pulled" if action.lower() == "pull" else None
        )
    archive, *more = more
    fields = {
        "name": release[0],
        "version": release[1],
        "archive": archive,
        "requires": _requires("".join(more[:1])),
    }
    return Event(moment, line, release, Upload(fields), None)


def replay(change: Change, log: bytes) -> dict[str, object]:
    events, skipped = [], []
    for line, text in enumerate(log.decode("utf-8-sig", "replace").split("\n"), 1):
        try:
            if text.strip() and not text.startswith("#"):
                events.append(_event(line, text))
        except (Problem, ValueError):
            skipped.append(line)
    events.sort()
    pushes = {event.release: (event.line, event.upload) for event in events if event.upload}
    reasons = {event.release: event.reason for event in events}
    skipped += [event.line for event in events if event.release not in pushes]
    were_new = []
    for release, (line, upload) in pushes.items():
        try:
            were_new.append(change.add(upload))
        except Problem:
            skipped.append(line)
        else:
            if were_new[-1] and reasons[release]:
                change.record("yank", *release, reasons[release])
    return {"added": were_new.count(True), "present": were_new.count(False), "skipped": sorted(skipped)}
