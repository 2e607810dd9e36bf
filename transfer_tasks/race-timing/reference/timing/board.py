# engram-canary-58ceb31d-5be1-448f-b8cb-53a04d0f3bf2
"""One refresh of the sign.

The plan is on disk before any of it is sent, so the sign's count tells how far it got. No count is ever
used for two different commands: if it were, nothing could tell which of them the sign had obeyed.
"""

import json
import os
import sys
from pathlib import Path
from typing import Any

from plumbing import connect, peer_address
from timing.edits import Row, after, plan
from timing.fields import Json

PAGE = 100


class Link:
    def __init__(self, peer: str) -> None:
        self._peer = peer
        self._socket = connect(peer_address(peer), 50)
        self._replies = self._socket.makefile("rb")

    def ask(self, request: Json) -> Any:
        self._socket.sendall(json.dumps(request).encode() + b"\n")
        line = self._replies.readline()
        if not line.endswith(b"\n"):
            raise ConnectionError(f"{self._peer} hung up")
        reply = json.loads(line)
        if "error" in reply:
            raise ConnectionError(f"{self._peer} said {reply['error']}")
        return reply


def leaders(group: str | None, count: int) -> list[Row]:
    daemon, version, rows = Link("timing"), None, []
    for offset in range(0, count, PAGE):
        page = daemon.ask(
            {"op": "standings", "group": group, "offset": offset, "limit": PAGE, "version": version}
        )
        version = page["version"]
        rows += [[row["bib"], row["time"]] for row in page["rows"]]
    return rows[:count]


class Sign:
    def __init__(self, journal: Path) -> None:
        self._journal = journal
        self._link = Link("sign")
        status = self._link.ask({"op": "status"})
        self._life, self._count = status["life"], status["count"]
        self.capacity: int = status["rows"]

    def _send(self, commands: list[Json]) -> None:
        for command in commands:
            self._link.ask({**command, "life": self._life, "count": self._count})
            self._count += 1

    def settle(self) -> list[Row]:
        """Repeat the one command that may still be on its way, and give what the sign then shows."""
        record = json.loads(self._journal.read_text()) if self._journal.exists() else None
        if record is None or record["life"] != self._life:
            return []
        obeyed = self._count - record["count"]
        self._send(record["commands"][obeyed : obeyed + 1])
        return after(record["shown"], record["commands"][: self._count - record["count"]])

    def change(self, shown: list[Row], commands: list[Json]) -> None:
        draft = self._journal.with_suffix(".draft")
        with draft.open("w") as file:
            json.dump({"life": self._life, "count": self._count, "shown": shown, "commands": commands}, file)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(self._journal)
        self._send(commands)


def refresh(folder: Path, group: str | None) -> int:
    try:
        sign = Sign(folder / "plan.json")
        wanted = leaders(group, sign.capacity)
        shown = sign.settle()
        if commands := plan(shown, wanted):
            sign.change(shown, commands)
    except OSError as error:
        print(f"the sign is not up to date: {error}", file=sys.stderr)
        return 1
    return 0
