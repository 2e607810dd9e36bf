"""What a document is, and what its words are."""

import re
import unicodedata
from collections import defaultdict
from typing import Any, NamedTuple

IDENTIFIER = re.compile(r"[A-Za-z0-9_-]{1,64}")
TAG = re.compile(r"[a-z0-9-]{1,32}")
# Body positions start here, out of any phrase's reach from the title.
BODY_START = 100_000


class ApiError(Exception):
    def __init__(self, status: int = 400, error: str = "invalid", **more: object) -> None:
        super().__init__(status, {"error": error, **more})


def words(text: str) -> list[str]:
    folded = unicodedata.normalize("NFKD", text).casefold()
    if not folded.isascii():
        folded = "".join(char for char in folded if unicodedata.category(char) != "Mn")
    return re.findall(r"[^\W_]+", folded)


def year_key(year: int) -> str:
    return f"@{year:04}"


class Document(NamedTuple):
    title: str
    body: str
    tags: list[str]
    year: int | None

    @classmethod
    def checked(cls, key: str, given: dict[str, Any]) -> "Document":
        match {"tags": [], "year": None, **given}:
            case {"title": str(title), "body": str(body), "tags": list(tags), "year": None | int() as year}:
                sound = IDENTIFIER.fullmatch(key) and len(title) <= 500 and len(body) <= 100_000
                dated = year is None or (year is not True and 0 < year < 10_000)
                if sound and dated and all(isinstance(tag, str) and TAG.fullmatch(tag) for tag in tags):
                    return cls(title, body, sorted(set(tags)), year)
        raise ApiError

    def keys(self) -> dict[str, list[int]]:
        """Index keys with their positions. Tags and the year are keys that no word can spell."""
        found: dict[str, list[int]] = defaultdict(list, {f"#{tag}": [] for tag in self.tags})
        if self.year:
            found[year_key(self.year)] = []
        for text, start in ((self.title, 0), (self.body, BODY_START)):
            for position, word in enumerate(words(text), start):
                found[word].append(position)
        return found
