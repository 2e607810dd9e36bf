"""The journal, which is the record, and the clearing house's files, which follow from it."""

import json
import os
from binascii import crc32
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any


class Journal:
    def __init__(self, path: Path) -> None:
        self.file = path.open("a+b")

    def replay(self) -> Iterator[list[Any]]:
        self.file.seek(0)
        for line in self.file:
            if not line.endswith(b"\n"):
                # Cut off by a kill, so never answered. The next entry must not be glued to it.
                self.file.truncate(self.file.tell() - len(line))
                return
            if line[:8] != b"%08x" % crc32(line[8:]):
                raise SystemExit(f"{self.file.name} is damaged before byte {self.file.tell()}")
            yield json.loads(line[8:])

    def append(self, entry: list[Any]) -> None:
        line = f" {json.dumps(entry)}\n".encode()
        self.file.write(b"%08x%s" % (crc32(line), line))
        self.file.flush()
        os.fdatasync(self.file)


def as_csv(rows: Iterable[Iterable[object]]) -> str:
    return "".join(",".join(map(str, row)) + "\n" for row in rows)


class Outbox:
    def __init__(self, data: Path) -> None:
        self.folder, self.staging = data / "clearing", data / "outgoing"
        self.folder.mkdir(exist_ok=True)

    def publish(self, name: str, text: str) -> None:
        with self.staging.open("w") as staged:
            print(text, end="", file=staged, flush=True)
            os.fdatasync(staged)
        self.staging.rename(self.folder / name)

    def extend_tape(self, text: str) -> None:
        with (self.folder / "tape.csv").open("a") as tape:
            tape.write(text)
