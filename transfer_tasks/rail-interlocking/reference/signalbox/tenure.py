# engram-canary-2443f06c-e1f1-4ac8-8999-e6a7992c9fda
"""Storage and ownership, with no lock that a stopped process could keep.

Each spell of ownership is a numbered term. It is won by creating `N.claim`, and it writes `N.record`
alone. A winner starts from the newest record. An owner writes first and looks for a later claim
afterwards: if there is none, every successor will see the write, so it may be acted on.
"""

import contextlib
import json
import os
from datetime import datetime, timedelta
from pathlib import Path

from plumbing import now
from signalbox.records import Record, Refused, blank_record

LEASE = timedelta(seconds=20)


def terms(folder: Path, kind: str) -> list[int]:
    names = (name.partition(".") for name in os.listdir(folder))
    return [int(term) for term, _, rest in names if rest == kind and term.isdecimal()]


def last_claim(folder: Path) -> int:
    return max(terms(folder, "claim"), default=0)


def newest_record(folder: Path) -> Record | None:
    while written := terms(folder, "record"):
        with contextlib.suppress(FileNotFoundError):  # swept by a later term: look again
            record: Record = json.loads((folder / f"{max(written)}.record").read_text())
            return record
    return None


def found(folder: Path, term: int, record: Record) -> None:
    """Give a folder its first record, unless it has one already."""
    folder.mkdir(parents=True, exist_ok=True)
    if not terms(folder, "record"):
        publish(folder, term, record)


def publish(folder: Path, term: int, record: Record) -> None:
    """Only for a folder on which no box is running."""
    draft = folder / f"{term}.draft"
    draft.write_text(json.dumps(record))
    draft.replace(folder / f"{term}.record")


class Tenure:
    def __init__(self, folder: Path, copy: str) -> None:
        self.folder = folder
        self.copy = copy
        self.term = 0  # while this copy knows of no term of its own
        self.since = 0  # the first of its terms that no other copy's has followed
        self.record = blank_record()
        self._written = ""

    def enter(self) -> Record:
        """The record, for a copy that owns the box or may take it now."""
        # Once the lease has run out, the owner must win a term like any other copy.
        if self.unbroken(self.since) and now() < datetime.fromisoformat(self.record["until"]):
            return self.record
        while True:
            term, owner, until = self._lease()
            if owner != self.copy and until and now() < datetime.fromisoformat(until):
                raise Refused("not_owner")
            if self._claim(term + 1, self.copy, (now() + LEASE).isoformat()):
                self.save()
                self._sweep()
                return self.record

    def unbroken(self, since: int) -> bool:
        return self.term > 0 and self.since == since and last_claim(self.folder) == self.term

    def seize(self) -> Record:
        """Take a term whatever the lease. The lease itself is carried over as it stands."""
        while True:
            term, owner, until = self._lease()
            if self._claim(term + 1, owner, until):
                self.record["copy"], self.record["until"] = owner, until
                return self.record

    def sealed(self) -> bool:
        """Whether a split has ended the box."""
        record = newest_record(self.folder)
        return record is not None and record["divided"] is not None

    def save(self) -> None:
        self.record["copy"], self.record["until"] = self.copy, (now() + LEASE).isoformat()
        self.write()

    def write(self) -> None:
        text = json.dumps(self.record)
        if text != self._written:
            draft = self.folder / f"{self.term}.draft"
            try:
                draft.write_text(text)
                draft.replace(self.folder / f"{self.term}.record")
            except FileNotFoundError:  # a successor swept the draft away
                self.term = 0
            self._written = text
        if not self.term or last_claim(self.folder) != self.term:
            self.term = 0
            raise Refused("not_owner")

    def _lease(self) -> tuple[int, str, str]:
        """The latest term, its owner, and when the lease runs out."""
        while True:
            term = max(terms(self.folder, "claim") + terms(self.folder, "record"), default=0)
            if not term:
                return 0, "", ""
            with contextlib.suppress(FileNotFoundError):
                record = json.loads((self.folder / f"{term}.record").read_text())
                return term, record["copy"], record["until"]
            with contextlib.suppress(FileNotFoundError):
                owner, _, until = os.readlink(self.folder / f"{term}.claim").partition("@")
                return term, owner, until

    def _claim(self, term: int, owner: str, until: str) -> bool:
        # A symbolic link is created exclusively and with its content, in one step.
        try:
            os.symlink(f"{owner}@{until}", self.folder / f"{term}.claim")
        except FileExistsError:
            return False
        if last_claim(self.folder) != term:  # the number had been used and swept
            return False
        if not self.term or term != self.term + 1:
            self.since = term
        self.term, self._written = term, ""
        self.record = newest_record(self.folder) or blank_record()
        return True

    def _sweep(self) -> None:
        for kind in ("draft", "record", "claim"):
            for term in terms(self.folder, kind):
                if term < self.term:
                    (self.folder / f"{term}.{kind}").unlink(missing_ok=True)
