"""Kills, bulk and measurements."""

import contextlib
import random

from support import start

MIB = 2**20


def blob(seed, size):
    """It does not compress, and differs with the seed."""
    return random.Random(seed).randbytes(size)


def bulk(count, size=MIB):
    base = blob(0, size)
    return [b"%08d" % n + base[8:] for n in range(count)]


def assert_disk_is_tight(bench, reel, *logs):
    stats = [reel.ok("stat", log=log) for log in logs]
    allowed = sum(2 * stat["stored"] + 4096 * stat["count"] for stat in stats) + 8 * MIB
    assert sum(file.stat().st_size for file in bench.data.rglob("*") if file.is_file()) <= allowed


def memory_ceiling(reel):
    """For a daemon that has just started on an empty folder."""
    reel.ok("create", log="small")
    reel.append("small", ("k", b"v"))
    reel.read("small", origin=0)
    return reel.process.peak_memory + 32 * MIB


def kill_at_each_write(bench, prepare, act, examine):
    """Each round has its own log. `examine` gets a restarted daemon, and whether `act` was answered."""
    wire = bench.tripwire()
    reel = start(bench, tripwire=wire)
    for point in (*range(1, 17), 19, 23, 30, 45, 70, 120, 10**6):
        log, answered = f"round{point}", False
        prepare(reel, log)
        wire.kill_at(point)
        with contextlib.suppress(OSError):
            act(reel, log)
            answered = True
        wire.disarm()
        reel.process.kill()
        tripped = wire.tripped
        assert answered or tripped
        reel = start(bench, tripwire=wire)
        examine(reel, log, answered)
        if not tripped:
            return
