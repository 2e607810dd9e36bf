"""All editions: a journal with a line for each request, which every server follows into memory."""

import fcntl
import json
import os
import threading
from bisect import bisect_right
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, TypeVar

V = TypeVar("V")


class Page(NamedTuple):
    id: str
    title: str
    text: str
    by: str
    deleted: bool = False


@dataclass
class Delta:
    """What one edition changes."""

    pages: list[Page] = field(default_factory=list)
    leads: dict[str, str] = field(default_factory=dict)  # from casefolded title to page id


class Shelf:
    def __init__(self, folder: Path) -> None:
        self.latest = 0
        self.versions: dict[str, list[tuple[int, Page]]] = {}
        self.leads: dict[str, list[tuple[int, str]]] = {}
        self._journal = folder / "editions.jsonl"
        self._journal.touch()
        self._followed = 0
        self._threads = threading.Lock()

    @contextmanager
    def opened(self, writing: bool) -> Iterator[None]:
        with self._threads, self._journal.open("rb") as latch:
            fcntl.flock(latch, fcntl.LOCK_EX if writing else fcntl.LOCK_SH)
            if os.fstat(latch.fileno()).st_size > self._followed:
                self._catch_up()
            yield

    def publish(self, *deltas: Delta) -> None:
        if editions := [[delta.pages, delta.leads] for delta in deltas if delta.pages or delta.leads]:
            with self._journal.open("ab") as journal:
                journal.truncate(self._followed)  # a killed server may have left half a line
                journal.write(json.dumps(editions).encode() + b"\n")
                journal.flush()
                os.fsync(journal)
            self._catch_up()

    def _catch_up(self) -> None:
        with self._journal.open("rb") as journal:
            journal.seek(self._followed)
            while (line := journal.readline()).endswith(b"\n"):
                self._followed += len(line)
                for pages, leads in json.loads(line):
                    self.latest += 1
                    for page in map(Page._make, pages):
                        self.versions.setdefault(page.id, []).append((self.latest, page))
                    for key, page_id in leads.items():
                        self.leads.setdefault(key, []).append((self.latest, page_id))


@dataclass
class Edition:
    """The wiki as it stood at one number."""

    shelf: Shelf
    number: int

    def _then(self, timeline: list[tuple[int, V]]) -> V | None:
        known = bisect_right(timeline, self.number, key=lambda entry: entry[0])
        return timeline[known - 1][1] if known else None

    def page(self, page_id: str) -> Page | None:
        page = self._then(self.shelf.versions[page_id])
        return None if page is None or page.deleted else page

    def lookup(self, title: str) -> Page | None:
        page_id = self._then(self.shelf.leads.get(title.casefold(), []))
        return self.page(page_id) if page_id else None

    def pages(self) -> list[Page]:
        return list(filter(None, map(self.page, self.shelf.versions)))

    def history(self, page: Page) -> list[tuple[int, Page]]:
        return [entry for entry in reversed(self.shelf.versions[page.id]) if entry[0] <= self.number]
