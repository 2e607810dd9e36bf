# engram-canary-cae06732-795b-4892-9c95-19b37ab162a3
"""Comparing the cost of two sizes, and killing a process at each of its writes."""

import itertools
import json
import shutil

from support import as_lines, full_lab, plate

from testkit import eventually


def wells(lab, count, prefix="W", form="extract"):
    """That many wells, on new plates."""
    names = [f"{prefix}{number}" for number in range(count // 384 + 1)]
    lab.do("add", plates=[plate(name, 16, 24, form) for name in names])
    return [
        f"{name}:{row}{column}" for name in names for row in "ABCDEFGHIJKLMNOP" for column in range(1, 25)
    ][:count]


def _cost(bench, scenario, size, limit):
    """A scenario queues its set-up, yields, and queues the requests that are timed."""
    lab = full_lab(bench, f"size{size}")
    course = scenario(lab, size)
    next(course)
    lab.run()
    next(course, None)
    desk = lab.start()
    eventually(lambda: not desk.running or desk.cpu_seconds > limit, "the desk to finish")
    assert not desk.running, f"size {size} was stopped at {limit:.2f} s, the most that the small size allows"
    result = desk.wait()
    assert result.cpu_seconds <= limit, f"size {size} took {result.cpu_seconds:.2f} s, over {limit:.2f} s"
    return result.cpu_seconds, lab.verify(result)


def costs_the_same(bench, scenario, large, small=30):
    spent, _ = _cost(bench, scenario, small, 50)
    return _cost(bench, scenario, large, 4 * spent + 0.3)[1]


def costs_in_proportion(bench, scenario, large):
    spent, _ = _cost(bench, scenario, large // 10, 50)
    return _cost(bench, scenario, large, 30 * spent + 0.3)[1]


def rewinds(bench, *folders):
    """Yields 1, 2, 3 and so on, with the folders each time as they were at first."""
    saved = bench.files / "saved"
    shutil.rmtree(saved, ignore_errors=True)
    for folder in folders:
        if folder.exists():
            shutil.copytree(folder, saved / folder.name)
    for point in itertools.count(1):
        assert point < 400, "the writes never end"
        yield point
        for folder in folders:
            shutil.rmtree(folder, ignore_errors=True)
            if (saved / folder.name).exists():
                shutil.copytree(saved / folder.name, folder)


def killed_desks(lab, requests, only=""):
    """After a kill at each point in turn, yields how many requests had been answered."""
    bench, wire = lab.bench, lab.bench.tripwire()
    data = bench.files / lab.env["DATA_DIR"] if lab.env else bench.data
    for point in rewinds(bench, data, bench.files / "reports"):
        wire.kill_at(point, only)
        result = bench.run("desk", stdin=as_lines(requests), env=lab.env, tripwire=wire)
        if not wire.tripped:
            assert result.code == 0, result
            return
        answers = [json.loads(line) for line in result.output.split(b"\n")[:-1]]
        assert all(answer.get("ok") for answer in answers), result
        yield len(answers)


def agrees(answers, asked):
    pairs = zip(answers, asked, strict=False)
    return all(answer.get(key) == value for answer, (_, wanted) in pairs for key, value in wanted.items())


def raw_answers(lab, requests):
    result = lab.bench.run("desk", stdin=as_lines(requests), env=lab.env)
    assert result.code == 0, result
    return [json.loads(line) for line in result.output.splitlines()]


def survives_kills(history, changes):
    """Each kill must leave the state from just before the request in hand, or from just after it."""
    history.play(12)
    requests, states = [], []
    for number in range(changes + 1):
        if number:
            requests.append(history.change())
        states.append(history.questions(history.vessels))
    for answered in killed_desks(history.lab, requests):
        either = states[answered : answered + 2]
        answers = raw_answers(history.lab, [request for state in either for request, _ in state])
        assert agrees(answers, either[0]) or agrees(answers[len(either[0]) :], either[-1]), (
            f"after {answered} answers the journal is in neither state"
        )
