# engram-canary-ba0e813b-0945-40d6-9bd4-efe7d2408cc4
"""Emptying the inbox. A file moves only after its upload is in the book, and a repeat is harmless."""

from contextlib import closing

from plumbing import data_dir, now
from watermaster import filings
from watermaster.atlas import Atlas
from watermaster.book import Book, turn_at
from watermaster.uploads import absorb, read_upload


def _judge(book: Book, content: bytes) -> str:
    try:
        upload = read_upload(content)
    except (ValueError, OverflowError):
        return "rejected"
    with book.pen():
        entry = upload.entry()
        if held := filings.highest(book, entry[:2]):
            return "done" if held == entry else "rejected"
        if (
            Atlas(book, book.latest()).find("point", upload.point) is None
            or upload.instants[-1] > now().timestamp()
        ):
            return "waiting"
        absorb(book, upload)
    return "done"


def collect() -> dict[str, int]:
    home = data_dir()
    for folder in ("inbox", "done", "rejected"):
        (home / folder).mkdir(exist_ok=True)
    tally = {"done": 0, "rejected": 0, "waiting": 0}
    with closing(Book.prepared()) as book, turn_at(home / "inbox"):
        for path in sorted((home / "inbox").glob("*.log")):
            if path.is_file():
                fate = _judge(book, path.read_bytes())
                if fate != "waiting":
                    path.replace(home / fate / path.name)
                tally[fate] += 1
    return tally
