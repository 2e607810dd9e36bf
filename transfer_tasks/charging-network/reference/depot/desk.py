# engram-canary-400fca66-9ae1-477c-9a20-173fe6bd918d
"""One request at a time. What changes anything is in the diary before its effects leave the process."""

import json
import sqlite3
import threading
from pathlib import Path

import plumbing
from depot.controller import QUESTIONS, Controller
from depot.forms import Declined, Form, Json


class Desk:
    def __init__(self, folder: Path) -> None:
        self._turn = threading.Lock()
        self._controller = Controller(folder)
        self._diary = sqlite3.connect(folder / "diary.db", isolation_level=None, check_same_thread=False)
        self._diary.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
            "CREATE TABLE IF NOT EXISTS diary (at INTEGER, request TEXT, sights TEXT)"
        )
        for at, request, sights in self._diary.execute("SELECT * FROM diary ORDER BY rowid"):
            if request is None:
                self._controller.note_written(json.loads(sights))
            else:
                self._controller.perform(Form(json.loads(request)), at, json.loads(sights))

    def reply_to(self, line: str) -> str:
        try:
            form = Form(json.loads(line))
        except (ValueError, RecursionError, Declined):
            return json.dumps({"error": "invalid"})
        with self._turn:
            try:
                return json.dumps({"ok": True, **self._attend(form, line)})
            except Declined as declined:
                return json.dumps({"error": declined.args[0]})

    def _attend(self, form: Form, line: str) -> Json:
        now = int(plumbing.now().timestamp())
        sights: Json = {}
        outcome = self._controller.perform(form, now, sights)
        if form.name("op") not in QUESTIONS:
            self._note(now, line, sights)
        if form.name("op") == "step" and (ticks := self._controller.write_budgets()):
            self._note(now, None, ticks)
            self._controller.note_written(ticks)
        return outcome

    def _note(self, now: int, request: str | None, sights: Json) -> None:
        self._diary.execute("INSERT INTO diary VALUES (?, ?, ?)", (now, request, json.dumps(sights)))
