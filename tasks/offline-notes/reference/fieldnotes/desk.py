"""Notes as files.

For each file the notebook remembers what was `left` in it, and, while files are being rewritten, what is
`coming`. After a kill a file holds one or the other, and only something else is the user's work.
"""

import os
from typing import Any

from fieldnotes.book import Book
from fieldnotes.disk import Stop, slurp, swap_in
from fieldnotes.notes import Change, mark_of


def texts_on(folder: str) -> dict[str, str]:
    """By file name without the ending."""
    files = [f for f in os.scandir(folder) if f.is_file() and f.name.endswith(".txt") and f.name[0] != "."]
    try:
        return {file.name.removesuffix(".txt"): slurp(file.path).decode() for file in files}
    except UnicodeDecodeError:
        raise Stop("bad-text") from None


def version_made_by(change: Change) -> dict[str, Any]:
    return {"note": change["note"], "text": change["puts"]["body"], "marks": [mark_of(change, "body")]}


def take_in(book: Book, name: str, text: str) -> dict[str, Any]:
    """Answers with the version that the file now holds."""
    memory = book.desk.get(name)
    if not memory:
        if "\n" in name or "\r" in name:
            raise Stop("bad-text")
        return version_made_by(book.add(name, text))
    for moment in ("left", "coming"):
        if moment in memory and memory[moment]["text"] == text:
            return dict(memory[moment])
    basis = memory.get("left") or memory["coming"]
    return version_made_by(book.touch(basis["note"], basis["marks"], body=text))


def square(book: Book) -> None:
    folder = os.path.join(book.folder, "desk")
    os.makedirs(folder, exist_ok=True)
    found = texts_on(folder)
    book.desk = {name: {"left": take_in(book, name, found[name])} for name in sorted(found)}
    coming: dict[str, dict[str, Any]] = {}
    for note in book.notes():
        name, text = note.ids[0], note.values("body")[0]
        coming[name] = {"note": name, "text": text, "marks": note.marks("body", text)}
        book.desk.setdefault(name, {})["coming"] = coming[name]
    book.save()
    for name, version in coming.items():
        if found.get(name) != version["text"]:
            swap_in(os.path.join(folder, f"{name}.txt"), version["text"].encode())
    for name in found.keys() - coming.keys():
        os.remove(os.path.join(folder, f"{name}.txt"))
    book.desk = {name: {"left": version} for name, version in coming.items()}
    book.save()
