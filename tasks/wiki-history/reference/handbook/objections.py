"""The ways of saying no."""

STATUS = {"malformed": 400, "no_page": 404, "too_big": 422}


class Objection(Exception):
    def __init__(self, word: str, **details: object) -> None:
        self.status = STATUS.get(word, 409)
        self.body = {"error": word, **details}
