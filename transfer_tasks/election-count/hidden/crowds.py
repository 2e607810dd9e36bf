# engram-canary-ffd2e3b5-d94f-4f2b-a7fb-1b8d3c3934b0
"""Large contests, each made once, and what a piece of work costs in them beside a contest of a thousand."""

import json
import random
from functools import cache

from hall import Hall

from testkit import eventually

MAIN = ["ivy", "bo", "kit", "al", "max", "di", "eve", "cal", "una", "rex"]
SUPPORT = [32, 16, 13, 11, 9, 7, 5, 4, 2, 1]  # far enough apart for corrections to leave the course alone
TAIL = ["xan", "yul", "zed"]  # named only in the box `close`, where one paper alters the order of their exits
SMALL, LARGE = 1000, 24_000
MEGABYTE = 2**20
_made = {}


@cache
def crowd(size, seed=0):
    dice = random.Random(seed)
    firsts = [name for name, part in zip(MAIN, SUPPORT, strict=True) for _ in range(part)]
    tails = {
        name: [
            " ".join(dice.sample([n for n in MAIN if n != name], 5)) for _ in range(size * part // 150 + 1)
        ]
        for name, part in zip(MAIN, SUPPORT, strict=True)
    }
    return [f"{name} {dice.choice(tails[name])}" for name in firsts * (size // 100)]


def postal(hall, size):
    """Nearly everything in one box."""
    hall.open(3, MAIN + TAIL, postal=crowd(size), close=["xan bo", "yul kit", "zed al", "-"])
    hall.queue_lightly("count ward")


def streets(hall, size):
    """A box for every four papers, where the contest is large."""
    step = 4 if size > SMALL else 250
    boxes = {f"s{n}": crowd(size)[n * step : (n + 1) * step] for n in range(size // step)}
    hall.open(3, MAIN + TAIL, **boxes)
    hall.queue_lightly("count ward")


def rescanned(hall, size):
    """Declared, and then scanned again so that most papers differ and the course does not."""
    postal(hall, size)
    hall.queue("declare ward night", hall.load(postal=crowd(size)[:100] + crowd(size)[:99:-1]))
    hall.queue_lightly("count ward")


def worn(hall, corrections):
    """One paper has been corrected again and again, of which the clerk is not told."""
    postal(hall, SMALL)
    hall.do()
    cycle = [hall.amend(postal={1: name}) for name in ("al", "kit")]
    hall.batch(cycle * (corrections // 2))


def ready(bench, shape, size):
    hall = Hall(bench)
    if (shape, size) in _made:
        hall.restore(_made[shape, size])
    else:
        hall.restore(({}, hall.clerk))
        shape(hall, size)
        _made[shape, size] = hall.snapshot()
    return hall


def cost(hall):
    """Of what is queued."""
    hall.do()
    return hall.last_run.cpu_seconds


def within(times, base, other):
    """Processor time is noisy, and only ever too high, so a miss is measured again."""
    least = float("inf")
    for _ in range(3):
        allowed, least = times * base(), min(least, other())
        if least <= allowed:
            return
    raise AssertionError(f"it took {least:.2f} s, where {times} times the smaller job is {allowed:.2f} s")


def cut_short(hall, lines, allowed):
    """The answers of a batch, or None as soon as it has cost more than is allowed."""
    process = hall.bench.start("batch", stdin="".join(f"{line}\n" for line in lines))
    eventually(lambda: not process.running or process.cpu_seconds > allowed, "the batch to end")
    result = process.kill() if process.running else process.wait()
    if result.cpu_seconds > allowed:
        return None
    answers = [json.loads(line) for line in result.stdout.splitlines()]
    assert len(answers) == len(lines) and not any("error" in answer for answer in answers), result
    return answers


def no_dearer(small, large):
    """Each gives a hall and its lines. Gives the answers of the large, which may cost thrice the small."""
    for _ in range(3):
        hall, lines = small()
        assert not any("error" in answer for answer in hall.batch(lines))
        allowed = 3 * hall.last_run.cpu_seconds
        if (answers := cut_short(*large(), allowed)) is not None:
            return answers
    raise AssertionError(f"it took over {allowed:.2f} s, which is three times the smaller job")


def does_not_grow(bench, shape, work, prepare=None):
    """`work` queues the commands to be measured. `prepare` comes before, and may cost what it likes."""

    def measure(size):
        hall = ready(bench, shape, size)
        if prepare:
            prepare(hall, size)
            hall.do()
        work(hall)
        return cost(hall)

    within(3, lambda: measure(SMALL), lambda: measure(LARGE))


def nudge(hall, step, box="postal", option=""):
    """One paper moves between the leaders, which alters a surplus and nothing in the course."""
    return hall.amend(option, **{box: {step % 4 + 1: ["bo ivy kit", "ivy kit bo", "-"][step % 3]}})


def flip(hall, step, option=""):
    """The fourth paper of `close` decides which of the three stragglers goes last."""
    return hall.amend(option, close={4: TAIL[step % 3]})


def corrections(hall, *questions, box="postal", times=30):
    for step in range(times):
        hall.queue_lightly(nudge(hall, step, box), *questions)


def no_more_memory(small, large):
    assert large.peak_memory <= small.peak_memory + 16 * MEGABYTE, (
        f"{large.peak_memory // MEGABYTE} MB, against {small.peak_memory // MEGABYTE} MB"
    )


def long_papers(size):
    """A file's text, made quickly, in which few papers are alike. All begin with the same name."""
    heads, tails = crowd(SMALL), [" ".join(paper.split()[::-1]) for paper in crowd(SMALL, 1)[:997]]
    lines = (f"{n + 1}: {TAIL[0]} {heads[n % 1000]} {tails[n % 997]}\n" for n in range(size))
    return f"box postal\n{''.join(lines)}end {size}\n"
