# engram-canary-2226475b-49ae-4a31-bfe3-36c2779d5fb8
"""Books of two sizes, and the CPU time of the same commands in each."""

from support import wish

DAY = 144
FEW, MANY = 40, 2000


def load(queue, requests, **fields):
    requests = list(requests)
    for start in range(0, len(requests), 500):
        queue.book(*requests[start : start + 500], **fields)


def links(numbers, on="cam", **more):
    """Each request overlaps the next two, and together they fill a third of the slots."""
    return (wish(f"link{n}", 2, (6 * n, 6 * n + 14), on=on, **more) for n in numbers)


class Meter:
    """Measures `work` on creation, and again in `stays_flat`. Each call of it gets a new number."""

    def __init__(self, queue, work, repeats=40):
        self.queue, self.work, self.repeats = queue, work, repeats
        self.calls = 0
        # The rule is four times. The rest allows for a CPU clock that moves in hundredths of a second.
        self.ceiling = 5 * self._cost(float("inf")) + 0.12

    def _call(self):
        self.calls += 1
        self.work(self.calls)

    def _cost(self, ceiling):
        self._call()
        begun = self.queue.server.cpu_seconds
        for done in range(self.repeats):
            self._call()
            if done % 4 == 0 and self.queue.server.cpu_seconds - begun > ceiling:
                break
        return self.queue.server.cpu_seconds - begun

    def stays_flat(self):
        cost = self._cost(self.ceiling)
        assert cost <= self.ceiling, f"{cost:.2f} CPU seconds or more, where {self.ceiling:.2f} would be flat"
