import itertools
import threading

import pytest
from support import Counter

from testkit import background, eventually


@pytest.fixture
def shop(bench):
    return Counter(bench).with_items()


@pytest.fixture
def overlap(bench, shop):
    """Sends two requests to two copies, the second while the first is held at its first write."""
    wire = bench.tripwire()
    slow = Counter(bench, wire)
    slow.get("/items/BRIE")

    def both(first, second):
        gate, over = wire.hold_at(1), threading.Event()
        ahead = background(lambda: slow.send(*first))
        eventually(lambda: gate.reached or ahead.done)
        behind = background(lambda: (shop.send(*second), over.set())[0])
        over.wait(0.2)  # a sound program may well wait for the first; no verdict hangs on this
        wire.disarm()
        gate.open()
        return ahead.result(), behind.result()

    return both


@pytest.fixture
def kills(bench):
    """Calls `attempt(copy, n)` with a kill set for the nth write, and `check(fresh copy, n)` after it."""

    def sweep(attempt, check):
        wire = bench.tripwire()
        copy = Counter(bench, wire).with_items()
        for n in itertools.count(1):
            wire.kill_at(n)
            try:
                attempt(copy, n)
            except OSError:
                assert wire.tripped
            wire.disarm()
            if tripped := wire.tripped:
                copy.copy.kill()
                copy = Counter(bench, wire)
            check(copy, n)
            if not tripped:
                return

    return sweep
