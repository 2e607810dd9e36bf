# engram-canary-58ceb31d-5be1-448f-b8cb-53a04d0f3bf2
"""Lines in and out: one request at a time, one transaction for each write, and keys."""

import hashlib
import json
import threading
from pathlib import Path

from timing.fields import Fields, Json, Refused, fitted, require
from timing.race import Race
from timing.store import Store


class Office:
    def __init__(self, folder: Path) -> None:
        self._store = Store(folder)
        self._race = Race(self._store, folder)
        self._turn = threading.Lock()

    def answer(self, line: str) -> str:
        try:
            raw = json.loads(line)
        except (ValueError, RecursionError):
            raw = None
        try:
            with self._turn:
                return json.dumps({"ok": True, **self._serve(fitted(dict, raw))})
        except Refused as refusal:
            return json.dumps({"error": str(refusal)})

    def _serve(self, request: Fields) -> Json:
        op = request["op"]
        if op in self._race.questions:
            return self._race.questions[op](request)
        require(op in self._race.writes)
        try:
            return {"version": self._write(op, request)}
        except Refused:
            raise
        except Exception:
            self._race.chutes.forget()
            raise

    def _write(self, op: str, request: Fields) -> int:
        key, digest = request.get("key"), b""
        if key:
            digest = hashlib.sha256(json.dumps(request.raw, sort_keys=True).encode()).digest()
            if taken := self._store.row("SELECT digest, version FROM keys WHERE key = ?", key):
                require(taken[0] == digest, "conflict")
                return int(taken[1])
        with self._store.new_version():
            self._race.write(op, request)
            if key:
                self._store.run("INSERT INTO keys VALUES (?, ?, ?)", key, digest, self._store.version)
        return self._store.version
