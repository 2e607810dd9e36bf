# engram-canary-cae06732-795b-4892-9c95-19b37ab162a3
"""Turning a request down. The desk rolls back whatever it had done."""

from dataclasses import asdict, dataclass


@dataclass
class Refused(Exception):
    error: str
    line: int | None = None  # where an export's faulty record begins

    @property
    def answer(self) -> dict[str, object]:
        return {key: value for key, value in asdict(self).items() if value is not None}


def require(condition: object, word: str = "invalid") -> None:
    if not condition:
        raise Refused(word)
