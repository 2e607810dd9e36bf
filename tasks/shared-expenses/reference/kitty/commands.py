"""The command line. The book is saved once, and only when the whole file was good."""

import fcntl
import json
import sys
from pathlib import Path

from kitty.book import Book
from kitty.oldapp import Importer
from kitty.settling import transfers
from kitty.slips import post
from kitty.valuation import Valuation
from plumbing import data_dir


def change(path: Path, command: str, content: bytes) -> int:
    with path.with_suffix(".lock").open("a") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        book = Book(path)
        importer = Importer(book) if command == "import" else None
        if faults := importer.load(content) if importer else post(book, content):
            print(json.dumps({"errors": [fault.place for fault in faults]}))
            return 1
        book.save(path)
    print(json.dumps({**Valuation(book).report(), **(importer.counts if importer else {})}))
    return 0


def run(arguments: list[str]) -> int:
    path = data_dir() / "book.json"
    match arguments:
        case ["report"]:
            print(json.dumps(Valuation(Book(path)).report()))
        case ["settle"]:
            print(json.dumps({"transfers": list(transfers(Valuation(Book(path)).net()))}))
        case ["post" | "import" as command, source]:
            try:
                content = sys.stdin.buffer.read() if source == "-" else Path(source).read_bytes()
            except OSError as problem:
                print(f"kitty: {problem}", file=sys.stderr)
                return 2
            return change(path, command, content)
        case _:
            print("usage: kitty post FILE | import FILE | report | settle", file=sys.stderr)
            return 2
    return 0
