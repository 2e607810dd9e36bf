# engram-canary-cae06732-795b-4892-9c95-19b37ab162a3
"""Turning a request down. The desk rolls back whatever it had done."""


class Refused(Exception):
    def __init__(self, word: str, **details: int) -> None:
        super().__init__(word)
        self.answer: dict[str, object] = {"error": word, **details}


def require(condition: object, word: str = "invalid") -> None:
    if not condition:
        raise Refused(word)
