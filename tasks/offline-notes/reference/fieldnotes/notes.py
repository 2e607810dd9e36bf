"""What a set of changes adds up to.

A change `puts` values on a note, each under a mark of its own, and `strikes` the marks of the values that
its author had before them. Being alive is such a value too: all changes but a deletion put it.
"""

from typing import Any

Change = dict[str, Any]
TAG = "[a-z0-9-]{1,32}"


def id_order(note_id: str) -> tuple[str, int]:
    device, _, number = note_id.partition("-")
    return device, int(number)


def mark_of(change: Change, field: str) -> str:
    return f"{change['by']}:{change['n']}:{field}"


class Note:
    def __init__(self, note_id: str) -> None:
        self.ids = [note_id]
        self.entries: dict[str, tuple[str, str]] = {}  # by mark: a field and its value

    def marks(self, field: str, value: str | None = None) -> list[str]:
        return sorted(
            mark for mark, (has, text) in self.entries.items() if has == field and value in (None, text)
        )

    def values(self, field: str) -> list[str]:
        return sorted({self.entries[mark][1] for mark in self.marks(field)})

    def shown(self) -> dict[str, Any]:
        texts = {field: self.values(field) for field in ("title", "body")}
        return {
            "id": self.ids[0],
            "aliases": self.ids[1:],
            "tags": self.values("tag"),
            "disputed": {field: values for field, values in texts.items() if values[1:]},
            **{field: values[0] for field, values in texts.items()},
        }


def old_entries(record: dict[str, Any]) -> dict[str, tuple[str, str]]:
    """Fieldbook's marks come from the content, so they are the same for every adopter and revision."""
    from hashlib import sha256

    pairs = [("title", record["title"]), ("body", record["body"]), *(("tag", tag) for tag in record["tags"])]
    entries = {
        sha256(f"{record['id']} {field} {text}".encode()).hexdigest()[:24]: (field, text)
        for field, text in pairs
    }
    if not record["gone"]:
        entries[f"{record['id']}@{record['rev']}"] = ("alive", "")
    return entries


def highest_revisions(changes: list[Change]) -> dict[str, dict[str, Any]]:
    records = [record for change in changes for record in change.get("adopts", [])]
    return {record["id"]: record for record in sorted(records, key=lambda record: record["rev"])}


def living_notes(changes: list[Change]) -> dict[str, Note]:
    """By every id that names one."""
    entries = {key: old_entries(record) for key, record in highest_revisions(changes).items()}
    for change in changes:
        for field, text in change.get("puts", {}).items():
            entries.setdefault(change["note"], {})[mark_of(change, field)] = (field, text)
    struck = {mark for change in changes for mark in change.get("strikes", [])}
    notes = {key: Note(key) for key in entries}
    for key, note in notes.items():
        note.entries = {mark: entry for mark, entry in entries[key].items() if mark not in struck}
    for change in changes:
        if "joins" in change and (kept := notes[change["note"]]) is not (other := notes[change["joins"]]):
            kept.ids = sorted(kept.ids + other.ids, key=id_order)
            kept.entries |= other.entries
            notes.update(dict.fromkeys(other.ids, kept))
    return {key: note for key, note in notes.items() if note.marks("alive")}
