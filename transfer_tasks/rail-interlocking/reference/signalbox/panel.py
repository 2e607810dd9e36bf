# engram-canary-2443f06c-e1f1-4ac8-8999-e6a7992c9fda
"""The old key panel's files.

The panel reuses its file names, so no later look can tell whether a reply was delivered. Each reply
is therefore drafted under a name of its own, which is recorded together with the press's effect.
Renaming the draft delivers it, and can succeed only once, whoever tries.
"""

import contextlib
import os
import re
from pathlib import Path

from signalbox.frame import Frame
from signalbox.records import Record, Refused

PRESS = re.compile(r"(\d+) (\S+) (\S+)")
SLOT = re.compile(r"K\d\d\.REQ")
DRAFT = re.compile(r"(\d+)-\w+\.BOX")


def _obey(frame: Frame, press: re.Match[str] | None) -> str:
    try:
        if press and press[2] == "PULL":
            frame.set_routes(press[3].lower().split(","))
        elif press and press[2] == "BACK":
            frame.cancel(press[3].lower())
        else:
            raise Refused("invalid")
    except Refused as refusal:
        return f"NO {refusal.word.upper()}"
    return "OK"


class Panel:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def _names(self) -> list[str]:
        return os.listdir(self.folder) if self.folder.is_dir() else []

    def _unanswered(self) -> dict[str, str]:
        presses = {}
        for name in filter(SLOT.fullmatch, self._names()):
            reply = name.replace("REQ", "ANS")
            # In this order: the panel removes a request before its reply.
            if not (self.folder / reply).exists():
                with contextlib.suppress(FileNotFoundError):
                    text = (self.folder / name).read_bytes().decode("latin-1")
                    if text.endswith("\r\n"):
                        presses[reply] = text[:-2]
        return presses

    def take_presses(self, frame: Frame, term: int) -> None:
        """Earlier replies must have been delivered. The record must be saved before these are."""
        seen = self._unanswered()
        while seen != (again := self._unanswered()):  # one pass may find a press and miss the one before
            seen = again
        presses = [(PRESS.fullmatch(text), reply) for reply, text in seen.items()]
        for press, reply in sorted(presses, key=lambda entry: int(entry[0][1]) if entry[0] else 0):
            draft = f"{term}-{os.urandom(8).hex()}.BOX"
            (self.folder / draft).write_bytes(f"{_obey(frame, press)}\r\n".encode())
            frame.record["replies"][draft] = reply

    def deliver(self, record: Record, term: int) -> None:
        for draft, reply in record["replies"].items():
            with contextlib.suppress(FileNotFoundError):
                (self.folder / draft).rename(self.folder / reply)
        record["replies"] = {}
        for name in self._names():
            if (abandoned := DRAFT.fullmatch(name)) and int(abandoned[1]) < term:
                (self.folder / name).unlink(missing_ok=True)
