STATUS = {
    "not_found": 404,
    "exists": 409,
    "clash": 409,
    "first_slot": 409,
    "past": 409,
    "stale": 412,
    "version_required": 428,
}


class Problem(Exception):
    def __init__(self, word: str = "invalid", **details: object) -> None:
        self.word = word
        self.status = STATUS.get(word, 400)
        self.details = details


def expect(condition: object, word: str = "invalid") -> None:
    if not condition:
        raise Problem(word)
