# engram-canary-cae06732-795b-4892-9c95-19b37ab162a3
"""Mirrors the bench book in the journal.

A step is known by its minute and its rank in that minute, which closing a volume does not alter.
"""

import json
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from lims.book_lines import Step, Volume
from lims.entries import checked
from lims.fields import LAST_SECOND, Fields, Json
from lims.refusals import Refused, require
from lims.revision import Revision
from lims.store import Store, moment_of


def _volumes(folder: Path) -> list[Volume]:
    """The open volume says which are closed. A copy with its own number is from a close that was killed."""
    try:
        current = Volume(folder / "book.log")
        return [*(Volume(folder / f"book.{number}") for number in range(1, current.number)), current]
    except (OSError, ValueError):
        raise Refused("unknown") from None


def _pairs(step: Step) -> list[tuple[str, str]]:
    if len(step.sources) == 1:
        pairs = [(step.sources[0], target) for target in step.targets]
    elif len(step.targets) == 1:
        pairs = [(source, step.targets[0]) for source in step.sources]
    else:
        pairs = list(zip(step.sources, step.targets, strict=False))
    return [(source, target) for source, target in pairs if source != target]


def _entries(volume: Volume) -> Iterator[tuple[int, Json]]:
    """The book's own balances are followed only to learn what ALL came to. Unlike ours, they stop at 0."""
    balance = Counter(volume.brought_forward)
    for step in sorted(volume.steps, key=lambda step: step.second):
        if step.verb == "MOVE":
            for source, target in _pairs(step):
                ul = balance[source] if step.ul is None else step.ul
                balance[source] = max(0, balance[source] - ul)
                balance[target] += ul
                yield step.second, {"kind": "pour", "from": source, "to": target, "ul": ul, "tip": step.tip}
            continue
        for vessel in step.targets:
            if step.verb == "RINSE":
                balance[vessel] = 0
                yield step.second, {"kind": "wash", "vessel": vessel}
            else:
                balance[vessel] += step.ul or 0
                kind, key = ("fill", "sample") if step.verb == "IN" else ("dose", "lot")
                yield step.second, {"kind": kind, "vessel": vessel, key: step.material, "ul": step.ul}


def sync(store: Store, request: Fields) -> Json:
    revision = Revision(store)
    ranks: Counter[int] = Counter()
    wanted: dict[int, str] = {}
    for volume in _volumes(Path(request.text("folder"))):
        for second, entry in _entries(volume):
            require(0 <= second <= LAST_SECOND)
            ranks[second] += 1
            wanted[moment_of(second, ranks[second])] = json.dumps(checked(Fields(entry), revision.shelf))
    mirrored = dict(store.rows("SELECT moment, body FROM book_steps"))
    for moment, body in mirrored.items() - wanted.items():
        store.run("DELETE FROM book_steps WHERE moment = ?", (moment,))
        revision.remove(json.loads(body), moment)
    for moment, body in wanted.items() - mirrored.items():
        store.run("INSERT INTO book_steps VALUES (?, ?)", (moment, body))
        revision.enter(json.loads(body), moment)
    revision.settle()
    return {}
