"""The conversation, in memory and in a file that only grows."""

from pathlib import Path
from typing import Literal

import msgspec

from engram.gateway.client import Message

# Until the provider counts them, new bytes are taken for more tokens than they are likely to be.
BYTES_PER_TOKEN = 3
# And no count is believed that would make the tokens longer than this.
MOST_BYTES_PER_TOKEN = 10


class Entry(msgspec.Struct):
    """One line of the file. A step is one entry, so a tool call is never stored without its result."""

    kind: Literal["user", "step", "summary"]  # a summary replaces all that came before
    messages: list[Message]
    text: str = ""  # what the user said
    tokens: int | None = None  # the provider's count up to the first message here, with it
    ceiling: int | None = None  # the size at which the provider refused the conversation
    version: Literal[1] = 1


class Conversation:
    def __init__(self, path: Path) -> None:
        self._path = path
        self.messages: list[Message] = []
        self.user_texts: list[str] = []  # all of them, across summaries
        self.steps = 0  # since the last summary
        self.ceiling: int | None = None
        self._tokens = self._bytes = 0
        if path.exists():
            with path.open("rb") as lines:
                for line in lines:
                    self._apply(msgspec.json.decode(line, type=Entry))

    @property
    def tokens(self) -> int:
        """An estimate of the next request's size."""
        return max(self._tokens, self._bytes // MOST_BYTES_PER_TOKEN)

    @property
    def size(self) -> int:
        """Of the messages, in bytes."""
        return self._bytes

    def add(self, entry: Entry) -> None:
        with self._path.open("ab") as file:
            file.write(msgspec.json.encode(entry) + b"\n")
        self._apply(entry)

    def _apply(self, entry: Entry) -> None:
        if entry.kind == "summary":
            self.messages, self.steps, self._tokens, self._bytes = [], 0, 0, 0
        elif entry.kind == "user":
            self.user_texts.append(entry.text)
        else:
            self.steps += 1
        self.ceiling = entry.ceiling or self.ceiling
        self.messages += entry.messages
        sizes = [len(message) for message in entry.messages]
        self._bytes += sum(sizes)
        if entry.tokens is None:
            self._tokens += sum(sizes) // BYTES_PER_TOKEN
        else:
            self._tokens = entry.tokens + sum(sizes[1:]) // BYTES_PER_TOKEN
