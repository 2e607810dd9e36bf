# engram-canary-7b6f4396-369c-4638-814a-4e8ce5030789
"""Kills and holds at each write of a request in turn."""

import itertools
import threading

from testkit import background, eventually

MOST_WRITES = 200


def points():
    yield from range(1, MOST_WRITES)
    raise AssertionError(f"one small request made {MOST_WRITES} writes")


def whole_or_nothing(office, look, after, path, body, method="POST", key=None):
    """Send the request until it gets through, with a kill at a later write each time."""
    before = look()
    for point in points():
        if not office.killed_during(point, path, body, method, key):
            break
        assert look() in (before, after), f"after a kill at write {point}"
    assert look() == after


def overlapped(office, point, first, second):
    """Start `second` while `first` is held at that write. Gives both results, and whether it was held.

    `second` may have to wait for a lock that `first` has, which nothing outside can see. So the gate
    opens after a moment in any case. Any order of the two must be right, however short that moment is.
    """
    gate, finished = office.wire.hold_at(point), threading.Event()
    leading = background(first)
    eventually(lambda: gate.reached or leading.done, "the request to reach a write")
    office.wire.disarm()

    def follow():
        try:
            return second()
        finally:
            finished.set()

    trailing = background(follow)
    finished.wait(0.15)
    gate.open()
    return leading.result(), trailing.result(), gate.reached


def in_batches(items, size=5000):
    rest = iter(items)
    while batch := list(itertools.islice(rest, size)):
        yield batch
