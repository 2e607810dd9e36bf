# engram-canary-b8f4667f-556c-4222-9814-94a8d32f69b2
"""The old program itself, run on a hall's scanner folder."""

import runpy
import zlib
from datetime import UTC, datetime
from pathlib import Path

from support import content

BUBBLES = runpy.run_path(str(Path(__file__).resolve().parent.parent / "stages/8-paper/bubbles.py"))["main"]
NINE = "3001070900"  # the bench's first minute


def shades(letters):
    return ",".join("0" if it == "-" else "8".rjust("ABCDEFGH".index(it) + 1, "1") for it in letters)


class Operator:
    def __init__(self, centre, exam="maths", folder="data"):
        self.centre, self.exam = centre, exam
        self.folder = centre.bench.files / folder / "paper" / exam
        self.file = self.folder / "SHEETS.DAT"

    def __call__(self, *words):
        return BUBBLES(str(self.folder), *map(str, words))

    def scan(self, name, letters, when=NINE):
        return self("scan", name, when, shades(letters))

    def append(self, commands):
        """What the old program would write for these, without its reading the whole file for each."""
        self.folder.mkdir(parents=True, exist_ok=True)
        check = int(self.file.read_bytes()[-10:], 16) if self.file.exists() else 0
        with self.file.open("ab") as file:
            for command in commands:
                check = zlib.crc32(command.encode(), check)
                file.write(f"{command}|{check:08x}\r\n".encode())

    def take_in(self, zone="UTC", key=None):
        return content(self.centre.post(f"/exams/{self.exam}/paper", {"zone": zone}, key=key))

    def assert_hall_agrees(self, names):
        listed = dict(line.split()[::2] for line in self("list").splitlines())
        assert self.take_in()["sheets"] == len(listed)
        for name in names:
            pairs = zip(("q1", "q2", "q3"), listed.get(name, ""), strict=False)
            assert self.centre.see(name, "answers") == {q: it for q, it in pairs if it != "-"}, listed


def utc(text):
    return int(datetime.fromisoformat(text).replace(tzinfo=UTC).timestamp()) * 1000
