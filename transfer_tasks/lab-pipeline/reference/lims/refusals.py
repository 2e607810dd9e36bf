# engram-canary-cae06732-795b-4892-9c95-19b37ab162a3
"""Turning a request down. The desk rolls back whatever it had done."""


class Refused(Exception):
    """Raised with the word, and for an export also the line on which its faulty record begins."""

    @property
    def answer(self) -> dict[str, object]:
        return dict(zip(("error", "line"), self.args, strict=False))


def require(condition: object, word: str = "invalid") -> None:
    if not condition:
        raise Refused(word)
