"""The commands, and the shape of their arguments."""

import fcntl
import os
import re
from typing import Any

from fieldnotes.book import Book
from fieldnotes.disk import Stop
from fieldnotes.notes import TAG

Printed = dict[str, Any]
TITLE = "[^\r\n]+"


def fitting(pattern: str, word: str) -> str:
    if re.fullmatch(pattern, word) is None:
        raise Stop("usage")
    return word


def on_notes(book: Book, words: list[str]) -> Printed | None:
    match words:
        case ["add", title, body]:
            return {"id": book.add(fitting(TITLE, title), body)["note"]}
        case ["show", key]:
            return book.note(key).shown()
        case ["list", *tags] if len(tags) < 2:
            needed = {fitting(TAG, tag) for tag in tags}
            shown = [note.shown() for note in book.notes() if needed.issubset(note.values("tag"))]
            return {"notes": [{"id": note["id"], "title": note["title"]} for note in shown]}
        case ["edit", key, "title", title]:
            book.touch(key, book.note(key).marks("title"), title=fitting(TITLE, title))
        case ["edit", key, "body", body]:
            book.touch(key, book.note(key).marks("body"), body=body)
        case ["tag", key, tag]:
            book.touch(key, book.note(key).marks("tag", tag), tag=fitting(TAG, tag))
        case ["untag", key, tag]:
            if not (taggings := book.note(key).marks("tag", fitting(TAG, tag))):
                raise Stop("no-tag")
            book.touch(key, taggings)
        case ["delete", key]:
            book.make(note=key, strikes=book.note(key).marks("alive"))
        case ["join", key, other]:
            if book.note(key).ids == book.note(other).ids:
                raise Stop("same-note")
            book.make(note=key, joins=other, puts={"alive": ""})
        case _:
            return on_the_whole(book, words)
    return None


def on_the_whole(book: Book, words: list[str]) -> Printed | None:
    # Imported on demand, since most commands need none of these.
    match words:
        case ["status"]:
            return {"device": book.device, "seen": book.seen, "held": len(book.held), "wanted": book.wanted()}
        case ["pack", path, *ranges]:
            from fieldnotes.packets import pack

            pack(book, path, *ranges)
        case ["unpack", path]:
            from fieldnotes.packets import unpack

            unpack(book, path)
        case ["adopt", path]:
            from fieldnotes.fieldbook import adopt

            return adopt(book, path)
        case ["export", path]:
            from fieldnotes.fieldbook import export

            export(book, path)
        case ["desk"]:
            from fieldnotes.desk import square

            square(book)
        case _:
            raise Stop("usage")
    return None


def on_folder(folder: str, words: list[str]) -> Printed | None:
    device = None
    if words[0] == "init":
        device = fitting("(?!old$)[a-z]{1,16}", " ".join(words[1:]))
        os.makedirs(folder, exist_ok=True)
    elif not os.path.isdir(folder):
        raise Stop("no-book")
    latch = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(latch, fcntl.LOCK_EX)
        book = Book(folder, device)
        before = len(book.changes)
        printed = None if device else on_notes(book, words)
        if device or (len(book.changes) > before and words != ["desk"]):
            book.save()
        return printed
    finally:
        os.close(latch)


def perform(words: list[str]) -> Printed:
    try:
        if len(words) < 2:
            raise Stop("usage")
        folder = os.path.join(os.environ.get("DATA_DIR", "data"), fitting("[a-z0-9]{1,32}", words[0]))
        return on_folder(folder, words[1:]) or {}
    except Stop as stop:
        return {"error": stop.args[0]}
    except OSError:
        return {"error": "no-file"}
