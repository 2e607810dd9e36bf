# engram-canary-2443f06c-e1f1-4ac8-8999-e6a7992c9fda
"""The stages' definitions, worked out by plain search."""

import functools
import itertools


def needs(plan, name, held=None):
    route = plan["routes"][name]
    held = route["sections"] if held is None else held
    own = [[{point: to}] for point, to in route.get("points", {}).items() if plan["points"][point] in held]
    return own + route.get("guards", [])


def met(need, sure):
    return any(all(sure.get(point) == to for point, to in option.items()) for option in need)


def named(some_needs):
    return sorted({point for need in some_needs for option in need for point in option})


def compatible(plan, names):
    """For routes on tracks of their own."""
    wanted = [need for name in names for need in needs(plan, name)]
    points = named(wanted)
    lies = (dict(zip(points, lie, strict=True)) for lie in itertools.product("NR", repeat=len(points)))
    return any(all(met(need, lie) for need in wanted) for lie in lies)


def has_swing(wanted, live, sure, movable):
    points = named(wanted + live)
    start = tuple(sure.get(point) for point in points)
    seen, pending = {start}, [start]
    while pending:
        here = pending.pop()
        lie = dict(zip(points, here, strict=True))
        if all(met(need, lie) for need in wanted):
            return True
        for n, point in enumerate(points):
            if point in movable and all(met(need, {**lie, point: None}) for need in live):
                for there in {(*here[:n], to, *here[n + 1 :]) for to in "NR"} - seen:
                    seen.add(there)
                    pending.append(there)
    return False


def _census(places, trains, closed):
    room = [sum(road not in closed for road in place) for place in places]
    headings = [[trains.get(road) for road in place] for place in places]
    return room, tuple((there.count("up"), there.count("down")) for there in headings)


def clears_by_search(places, trains, closed=()):
    room, start = _census(places, trains, closed)

    @functools.cache
    def clears(state):
        for n, (ups, downs) in enumerate(state):
            for way, count in ((1, ups), (-1, downs)):
                if not count:
                    continue
                after = list(state)
                after[n] = (ups - (way > 0), downs - (way < 0))
                if not 0 <= n + way < len(state):
                    return clears(tuple(after))
                if sum(ahead := state[n + way]) < room[n + way]:
                    after[n + way] = (ahead[0] + (way > 0), ahead[1] + (way < 0))
                    if clears(tuple(after)):
                        return True
        return not any(map(sum, state))

    return clears(start)


def clears_by_count(places, trains, closed=()):
    """For long lines with every place open: successive crossings each need a loop of their own."""
    room, state = _census(places, trains, closed)
    below = list(itertools.accumulate((size - 1 for size in room), initial=0))
    ups = [(n, below[n] + k) for n, (count, _) in enumerate(state) for k in range(count)]
    downs = [(n, below[n + 1] - count + k) for n, (_, count) in enumerate(state) for k in range(count)]
    for shift in range(-len(ups), len(downs)):
        loop = -1
        for (start, first), (end, last) in zip(ups[max(0, -shift) :], downs[max(0, shift) :], strict=False):
            loop = max(first, loop + 1) if start <= end else -1
            if loop > last:
                return False
    return True
