"""Frames in and out. The lock is never held while waiting for a client."""

import json
import socket
import sqlite3
import threading
from contextlib import closing
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import IO

from reel.header import Answer, Header, Refusal
from reel.plans import Planner
from reel.shelf import Parcel, Shelf

CHUNK = 256 * 1024


def _parse(line: bytes) -> Header | None:
    try:
        fields = json.loads(line.decode())
        if isinstance(fields, dict):
            Header(fields).maybe("bytes")
            return Header(fields)
    except (ValueError, RecursionError, Refusal):
        pass
    return None


def _receive(stream: IO[bytes], body: IO[bytes], missing: int) -> None:
    while missing:
        chunk = stream.read(min(missing, CHUNK))
        if not chunk:
            raise ConnectionError("the client hung up inside a body")
        missing -= body.write(chunk)
    body.seek(0)


class Daemon:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._turn = threading.Lock()
        self._index = sqlite3.connect(folder / "index.db", check_same_thread=False)
        self._index.executescript(Path(__file__).with_name("index.sql").read_text())
        self._index.row_factory = sqlite3.Row
        self._shelf = Shelf(folder / "segments", self._index)

    def attend(self, client: socket.socket) -> None:
        with client.makefile("rb") as stream:
            while (line := stream.readline()).endswith(b"\n"):
                header = _parse(line)
                if header is None:
                    client.sendall(b'{"ok": false, "error": "bad_frame"}\n')
                    return
                with closing(Parcel(self._shelf.folder)) as parcel:
                    with SpooledTemporaryFile(CHUNK, dir=str(self._folder)) as body:
                        _receive(stream, body, header.get("bytes", 0))
                        answer = self._carry_out(header, body, parcel)
                    client.sendall(json.dumps({**answer, "bytes": parcel.size}).encode() + b"\n")
                    for value in parcel:
                        client.sendall(value)

    def _carry_out(self, header: Header, body: IO[bytes], parcel: Parcel) -> Answer:
        try:
            plan = Planner(self._index, self._shelf, body, parcel).plan(header)
            with self._turn:
                with self._index:
                    answer = plan()
                if header["op"] in ("trim", "compact"):
                    self._reclaim()
        except Refusal as refusal:
            return refusal.answer
        return {"ok": True, **answer}

    def _reclaim(self) -> None:
        with self._index:
            self._shelf.repack()
        self._shelf.sweep()
