# engram-canary-6e4d01f8-9e0e-4877-8c81-757d2d9410f8
"""Stopping a program at each of its writes in turn."""

from testkit import background, eventually

POINTS = range(1, 400)


def killed_at(program, point, call, only=""):
    """Make the call with a kill armed. If it struck, the program is started again."""
    wire = program.tripwire
    wire.kill_at(point, only)
    try:
        call()
    except OSError:
        assert wire.tripped, "the program died of its own accord"
    wire.disarm()
    if wire.tripped:
        program.restart()
    return wire.tripped


def held_at(program, point, call, meanwhile):
    """Do `meanwhile` with the call held at that point (true), or after a call that has fewer (false)."""
    wire = program.tripwire
    gate = wire.hold_at(point)
    pending = background(call)
    eventually(lambda: wire.tripped or pending.done, "the request to end or to reach its write")
    wire.disarm()
    try:
        meanwhile()
    finally:
        gate.open()
    pending.result()
    return wire.tripped


def each_point(attempt):
    """`attempt(point)` says whether the program got as far as that point."""
    for point in POINTS:
        if not attempt(point):
            assert point > 1, "the request wrote nothing"
            return
