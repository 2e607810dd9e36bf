"""CHUTE 2.3. Pairs stopwatch times with bib numbers.

chute.py FOLDER time MM:SS.T | bib N | instime POS MM:SS.T | insbib POS N
                | deltime POS | delbib POS | undo | tidy | list
"""

import os
import re
import sys

CODES = {
    "time": "T",
    "bib": "B",
    "instime": "IT",
    "insbib": "IB",
    "deltime": "XT",
    "delbib": "XB",
    "undo": "U",
}
WATCH = r"\d\d:[0-5]\d\.\d"
FORMS = re.compile(rf"T {WATCH}|B \d{{1,6}}|IT \d+ {WATCH}|IB \d+ \d{{1,6}}|X[TB] \d+|U|E \d+", re.ASCII)


def seal(text: str) -> str:
    return f"{text}*{sum(text.encode('latin-1')) % 251:02X}"


class Book:
    def __init__(self, folder: str) -> None:
        self.log = os.path.join(folder, "CHUTE.LOG")
        self.new = os.path.join(folder, "CHUTE.NEW")
        self.edition = 0
        self.lists: dict[str, list[str]] = {"T": [], "B": []}
        self.done: list[tuple[str, int, str | None]] = []

    def load(self) -> None:
        for path in (self.log, self.new):
            if os.path.exists(path):
                with open(path, "rb") as file:
                    for line in file.read().decode("latin-1").split("\n"):
                        text = line.partition("*")[0]
                        if line.rstrip("\r") == seal(text) and FORMS.fullmatch(text):
                            self.obey(*text.split())
                return

    def obey(self, code: str, *words: str) -> None:
        if code == "E":
            self.edition = int(words[0])
            self.done = []
        elif code == "U":
            if self.done:
                which, index, lost = self.done.pop()
                if lost is None:
                    del self.lists[which][index]
                else:
                    self.lists[which].insert(index, lost)
        else:
            items = self.lists[code[-1]]
            index = len(items) if len(code) == 1 else int(words[0]) - 1
            if code[0] == "X":
                if 0 <= index < len(items):
                    self.done.append((code[-1], index, items.pop(index)))
            elif index >= 0:
                index = min(index, len(items))
                items.insert(index, words[-1])
                self.done.append((code[-1], index, None))

    def pairs(self) -> dict[int, int]:
        found = {}
        turns = before = 0
        for watch, bib in zip(self.lists["T"], self.lists["B"], strict=False):
            tenths = int(watch[:2]) * 600 + int(watch[3:5]) * 10 + int(watch[6])
            # The watch goes round at 100 minutes. A small step back is only a slip of the thumb.
            if before - tenths > 30000:
                turns += 1
            before = tenths
            if int(bib):  # 0: ran without a number
                found[int(bib)] = turns * 60000 + tenths
        return found

    def recover(self) -> None:
        if not os.path.exists(self.log) and os.path.exists(self.new):
            os.rename(self.new, self.log)

    def add(self, text: str) -> None:
        self.recover()
        with open(self.log, "ab") as file:
            file.write(seal(text).encode() + b"\r\n")

    def tidy(self) -> None:
        self.recover()
        if not os.path.exists(self.log):
            return
        self.load()
        lines = [f"{which} {item}" for which in "TB" for item in self.lists[which]]
        # Said twice: on top for whoever opens the file, and below so that undo stops here.
        stamp = f"E {self.edition + 1}"
        with open(self.new, "wb") as file:
            for text in (stamp, *lines, stamp):
                file.write(seal(text).encode() + b"\r\n")
        os.remove(self.log)  # the first laptop could not rename over a file
        os.rename(self.new, self.log)


def main(folder: str, command: str, *words: str) -> None:
    book = Book(folder)
    if command == "list":
        book.load()
        for bib, tenths in book.pairs().items():
            print(
                f"{bib:6d} {tenths // 36000}:{tenths // 600 % 60:02d}:{tenths // 10 % 60:02d}.{tenths % 10}"
            )
    elif command == "tidy":
        book.tidy()
    elif FORMS.fullmatch(text := " ".join([CODES.get(command, "?"), *words])):
        book.add(text)
    else:
        raise SystemExit("WHAT?")


if __name__ == "__main__":
    if len(sys.argv) < 3:
        raise SystemExit(__doc__)
    main(*sys.argv[1:])
