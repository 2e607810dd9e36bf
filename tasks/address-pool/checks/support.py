"""A caller of poold."""

from datetime import UTC, datetime

from testkit import BenchCase

T0 = 1_900_000_000


def set_clock(bench, seconds):
    """To that many seconds after T0."""
    bench.clock.set(datetime.fromtimestamp(T0 + seconds, UTC))


def fields(answer):
    """Of an OK answer; whole numbers become ints."""
    head, *words = answer.split(" ")
    assert head == "OK", f"expected OK, got {answer!r}"
    pairs = (word.split("=", 1) for word in words if word)
    return {field: int(value) if value.isdigit() else value for field, value in pairs}


class Poold:
    def __init__(self, bench, **options):
        self.process = bench.serve(**options)
        self.ask = self.process.ask

    def ok(self, line, **expected):
        """The answer's fields, which must include the expected ones."""
        got = fields(self.ask(line))
        assert expected.items() <= got.items(), f"{line}: expected {expected}, got {got}"
        return got

    def no(self, line, reason):
        answer = self.ask(line)
        assert answer == f"NO {reason}", f"{line}: expected NO {reason}, got {answer!r}"

    def grant(self, line, **expected):
        return self.ok(line, **expected)["grant"]


def open_lab(bench, definition="net=10.0.0.0/24"):
    """A daemon at T0, with one pool called lab."""
    set_clock(bench, 0)
    poold = Poold(bench)
    poold.ok(f"POOL name=lab {definition}")
    return poold


class LabCase(BenchCase):
    def setUp(self):
        super().setUp()
        self.poold = open_lab(self.bench)
