# engram-canary-6c70618b-d585-46d3-8290-908c905676c0
"""Measures costs, and kills programs at each of their writes."""

import errno
import itertools
import os
from datetime import date, timedelta

from support import DAY, Site, station

from testkit import eventually

INDEPENDENT = 3


def opened(bench, *steps, name="data"):
    site = Site(bench, name)
    site.ask(station(), *steps)
    return site


def day_number(number):
    return (date.fromisoformat(DAY) + timedelta(days=number)).isoformat()


def cost(site, *steps):
    """A measurement that can be taken again: these steps, on a copy of the site."""

    def measure():
        twin = site.copy()
        twin.ask(*steps)
        return twin.last.cpu_seconds

    return measure


def grown(site, *steps):
    twin = site.copy()
    twin.ask(*steps)
    return twin


def assert_within(factor, small, large):
    """A crowded machine can stretch one measurement, so a near miss is measured again."""
    for _ in range(4):
        base, seconds = small(), large()
        if seconds <= factor * base:
            return
        if seconds > 5 * factor * base:
            break
    raise AssertionError(f"{seconds:.2f} s against {base:.2f} s is more than {factor} times")


def killed_copies(site, act):
    """Copies of the site on which `act(copy, tripwire)` was killed at each write in turn, then not at all."""
    wire = site.bench.tripwire()
    for point in itertools.count(1):
        twin = site.copy()
        wire.kill_at(point)
        result = act(twin, wire)
        tripped = wire.tripped
        assert tripped or result.code == 0, result
        yield twin, result
        if not tripped:
            return


def assert_atomic(site, requests, probes, view):
    """After any kill the site is as some number of the requests left it, the answered ones at least."""
    script = [*probes, *(step for request in requests for step in (request, *probes))]
    answers = site.copy().answers(*script)
    stride = len(probes) + 1
    states = [view(answers[start : start + len(probes)]) for start in range(0, len(script), stride)]
    assert states[0] != states[-1]
    for twin, result in killed_copies(site, lambda twin, wire: twin.desk(requests, wire)):
        assert view(twin.answers(*probes)) in states[result.output.count(b"\n") :]


def stalled_ingest(site, beginning):
    """An ingest that has read all but the last pipeful of this, and the pipe's other end."""
    path = site.bench.files / "line.fifo"
    os.mkfifo(path)
    process = site.bench.start("ingest", path)

    def connect():
        assert process.running
        try:
            return os.open(path, os.O_WRONLY | os.O_NONBLOCK)
        except OSError as error:
            assert error.errno == errno.ENXIO

    descriptor = eventually(connect, "ingest to open the pipe")
    os.set_blocking(descriptor, True)
    pipe = os.fdopen(descriptor, "w")
    pipe.write(beginning + f"#{'.' * 900}\n" * 400)
    pipe.flush()
    return process, pipe
