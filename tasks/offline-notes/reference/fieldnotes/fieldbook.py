"""Fieldbook's file, in and out."""

import re
from collections.abc import Iterator
from typing import Any

from fieldnotes.book import Book
from fieldnotes.disk import slurp, swap_in
from fieldnotes.notes import TAG, highest_revisions


def lines_in(raw: bytes) -> list[str]:
    raw = raw.partition(b"\x1a")[0]
    try:
        text = raw.decode("utf-8-sig")
    except UnicodeDecodeError:
        text = raw.decode("cp1252", "replace")
    return re.split("\r?\n", text)


def record_from(lines: list[str]) -> dict[str, Any] | None:
    gap = [*lines, ""].index("")
    unfolded = re.sub("[ \t]*\n[ \t]+", " ", "\n".join(lines[:gap])).split("\n")
    headers = {
        name.lower(): value.strip() for name, colon, value in (h.partition(":") for h in unfolded) if colon
    }
    number, revision = headers.get("no", ""), headers.get("rev", "1")
    title = headers.get("title", headers.get("subject", ""))
    if (
        not re.fullmatch("[0-9]{1,18} [0-9]{1,18} [^\r]+", f"{number} {revision} {title}")
        or " " in number + revision
    ):
        return None
    keys = {"-".join(key.lower().split()) for key in re.split("[;,]", headers.get("keys", ""))}
    return {
        "id": f"old-{int(number)}",
        "rev": int(revision),
        "title": title,
        "body": "\n".join(line.removeprefix(".") for line in lines[gap + 1 :]),
        "tags": sorted(key for key in keys if re.fullmatch(TAG, key)),
        "gone": headers.get("gone", "").lower() == "yes",
    }


def records_in(lines: list[str]) -> Iterator[dict[str, Any] | None]:
    """None stands for a damaged one."""
    gathered: list[str] = []
    for line in lines:
        if line == ".":
            yield record_from(gathered)
            gathered = []
        elif line or gathered:
            gathered.append(line)
    if gathered:
        yield None


def adopt(book: Book, path: str) -> dict[str, int]:
    records = list(records_in(lines_in(slurp(path))))
    offered = highest_revisions([{"adopts": filter(None, records)}])
    have = highest_revisions(book.in_effect)
    news = [record for key, record in offered.items() if key not in have or record["rev"] > have[key]["rev"]]
    if news:
        book.make(adopts=news)
    return {"taken": len(news), "damaged": records.count(None)}


def export(book: Book, path: str) -> None:
    lines = []
    for note in book.notes():
        shown = note.shown()
        lines += [f"Ref: {shown['id']}", f"Title: {shown['title']}"]
        if shown["tags"]:
            lines.append("Keys: " + "; ".join(shown["tags"]))
        body = shown["body"].split("\n") if shown["body"] else []
        lines += ["", *(f".{line}" if line.startswith(".") else line for line in body), "."]
    swap_in(path, "".join(f"{line}\r\n" for line in lines).encode("cp1252", "replace"))
