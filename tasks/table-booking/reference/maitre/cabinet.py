"""A folder for each venue. The kernel drops the lock of a copy that is killed."""

import fcntl
import json
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from maitre.records import Declined, Venue
from plumbing import data_dir

VENUE_ID = r"[a-z0-9-]{1,40}"


@contextmanager
def _locked(folder: Path) -> Iterator[Path]:
    handle = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(handle, fcntl.LOCK_EX)
        yield folder / "venue.json"
    finally:
        os.close(handle)


def _publish(document: Path, text: str) -> None:
    draft = document.with_name("draft.json")
    draft.write_text(text)
    draft.replace(document)


def found(name: str, venue: Venue) -> None:
    (data_dir() / name).mkdir(exist_ok=True)
    with _locked(data_dir() / name) as document:
        if document.exists():
            raise Declined("exists")
        _publish(document, json.dumps(venue))


@contextmanager
def opened(name: str) -> Iterator[Venue]:
    """Changes are kept unless the block raises."""
    if not (re.fullmatch(VENUE_ID, name) and (data_dir() / name / "venue.json").exists()):
        raise Declined("not_found", 404)
    with _locked(data_dir() / name) as document:
        before = document.read_text()
        venue: Venue = json.loads(before)
        yield venue
        if (after := json.dumps(venue)) != before:
            _publish(document, after)
