# engram-canary-ffd2e3b5-d94f-4f2b-a7fb-1b8d3c3934b0
"""The two things that a command can end in."""

from typing import Any

Answer = dict[str, Any]


class Refusal(Exception):
    def __init__(self, word: str, **details: int | str) -> None:
        super().__init__(word)
        self.word = word
        self.answer: Answer = {"error": word, **details}
