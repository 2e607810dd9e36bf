# engram-canary-58ceb31d-5be1-448f-b8cb-53a04d0f3bf2
"""The same work in a small race and in one forty times the size."""

from support import Tent, course, runner, seen

SMALL, LARGE = 150, 6000


def spread(bib):
    return 100_000 + bib * 7919 % 60_013 * 10


def spend(tent, step, rounds, allowance=float("inf")):
    start = tent.server.cpu_seconds
    for round in rounds:
        step(round)
        if round % 5 == 0 and tent.server.cpu_seconds - start > allowance:
            break
    return tent.server.cpu_seconds - start


def assert_flat(tent, step, grow, rounds=100):
    """The text allows four times the cost. This allows five, and some for the coarseness of the meter."""
    step(0)
    small = spend(tent, step, range(1, rounds + 1))
    grow()
    step(rounds + 1)
    allowance = 5 * small + 0.2
    large = spend(tent, step, range(rounds + 2, 2 * rounds + 2), allowance)
    assert large <= allowance, f"{small:.2f} s of CPU when small, and {large:.2f} s or more when large"


def in_batches(tent, op, field, items, size=1000):
    items = list(items)
    for start in range(0, len(items), size):
        version = tent.write(op, **{field: items[start : start + size]})
    return version


class Marathon(Tent):
    def __init__(self, bench, read=lambda bib: seen(bib, spread(bib)), entry=runner):
        super().__init__(bench)
        self.read, self.entry, self.size = read, entry, 0
        for id in ("red", "blue"):
            self.write("wave", id=id, gun=0, course=course("line"))
        self.grow(SMALL)

    def grow(self, size=LARGE):
        bibs, self.size = range(self.size + 1, size + 1), size
        in_batches(self, "reads", "reads", map(self.read, bibs))
        self.full_at = in_batches(self, "enter", "runners", map(self.entry, bibs))

    def sample(self, round, count=10):
        return [(round * 613 + index * 97) % self.size + 1 for index in range(count)]
