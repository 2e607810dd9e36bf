# engram-canary-6e4d01f8-9e0e-4877-8c81-757d2d9410f8
"""The acceptance trial of stage 6: the same turns at two sizes, with four times the stated cost allowed.

`build(bank, size)` sets the scene and gives back `turn(n)`. A turn's `programs`, if it has any, are charged
beside the bank. The first turn is never charged, so work that was put off until then is free.
"""

from support import Bank

TICKS = 0.15  # CPU time is read in coarse ticks


def _cost(bank, turn, turns, allowed=None):
    programs = [bank, *getattr(turn, "programs", [])]

    def used():
        return sum(program.process.cpu_seconds for program in programs)

    turn(0)
    before = used()
    for n in range(1, turns + 1):
        turn(n)
        if allowed and (n % 5 == 0 or n == turns):
            cost = used() - before
            assert cost <= allowed, f"{cost:.2f} s after {n} of {turns} turns, with {allowed:.2f} s allowed"
    cost = used() - before
    for program in programs:
        program.process.kill()
    return cost


def _compare(bench, build, small, small_turns, large, large_turns):
    bank = Bank(bench, "small")
    allowed = 4 * _cost(bank, build(bank, small), small_turns) + TICKS
    bank = Bank(bench, "large")
    _cost(bank, build(bank, large), large_turns, allowed)


def costs_the_same(bench, build, large=3000, turns=30):
    _compare(bench, build, large // 100, turns, large, turns)


def costs_in_proportion(bench, build, large=3000, ratio=15):
    """One turn at the large size against as many small ones as make up the same work."""
    _compare(bench, build, large // ratio, ratio, large, 1)
