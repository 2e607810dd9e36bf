# engram-canary-ffd2e3b5-d94f-4f2b-a7fb-1b8d3c3934b0
"""The rule book done paper by paper, and the margins by trying everything."""

from collections import Counter
from itertools import combinations, combinations_with_replacement, product

UNIT = 100_000


def rounds_of(standing, seats, rankings):
    """Each round, with the piles as they lie before it. `rankings` counts the papers of each ranking."""
    piles = {name: [] for name in standing}
    spent = []

    def place(ranking, papers, value):
        for name in ranking:
            if name in piles:
                return piles[name].append((ranking, papers, value))
        return spent.append((ranking, papers, value))

    for ranking, papers in rankings.items():
        place(ranking, papers, UNIT)
    spent.clear()
    valid = sum(papers for pile in piles.values() for _, papers, _ in pile)
    quota = (valid // (seats + 1) + 1) * UNIT
    kept = 0
    while seats and piles:
        tallies = {name: sum([papers * value for _, papers, value in pile]) for name, pile in piles.items()}
        exhausted = sum([papers * value for _, papers, value in spent])
        order = sorted(piles, key=lambda name: -tallies[name])
        wins = tallies[order[0]] >= quota or len(piles) <= seats
        leaver = order[0] if wins else order[-1]
        shown = {
            "tallies": tallies,
            "kept": kept,
            "exhausted": exhausted,
            "lost": valid * UNIT - sum(tallies.values()) - kept - exhausted,
            "action": "elect" if wins else "exclude",
            "candidate": leaver,
        }
        yield shown, valid, quota, {**piles, None: spent}
        surplus = max(tallies[leaver] - quota, 0)
        seats -= wins
        kept += wins * (tallies[leaver] - surplus)
        for ranking, papers, value in piles.pop(leaver):
            place(ranking, papers, (surplus and value * surplus // tallies[leaver]) if wins else value)


def count(standing, seats, rankings):
    steps = list(rounds_of(standing, seats, rankings))
    rounds, (_, valid, quota, _) = [step[0] for step in steps], steps[0]
    return {
        "valid": valid,
        "invalid": rankings.total() - valid,
        "quota": quota,
        "elected": [each["candidate"] for each in rounds if each["action"] == "elect"],
        "rounds": rounds,
    }


def whereabouts(standing, seats, rankings):
    """For each round, the continuing candidates, and the holder and value of each valid ranking."""
    for shown, _, _, piles in rounds_of(standing, seats, rankings):
        found = {ranking: (holder, value) for holder, pile in piles.items() for ranking, _, value in pile}
        yield list(shown["tallies"]), found


def opening(standing, seats, rankings):
    steps = []
    for shown, *_ in rounds_of(standing, seats, rankings):
        steps.append((shown["action"], shown["candidate"]))
        if shown["action"] == "elect":
            break
    return steps


def swapped(rankings, out, into):
    changed = rankings.copy()
    changed.subtract(out)
    changed.update(into)
    return changed


def margin(standing, seats, rankings):
    """A paper put in need only name whoever is to hold it in the first round that goes differently."""
    present = opening(standing, seats, rankings)
    valid = [ranking for ranking in rankings if set(ranking) & set(standing)]
    for size in range(1, sum(rankings[ranking] for ranking in valid) + 1):
        for out in combinations_with_replacement(valid, size):
            if all(out.count(ranking) <= rankings[ranking] for ranking in out):
                for into in combinations_with_replacement([(name,) for name in standing], size):
                    if opening(standing, seats, swapped(rankings, out, into)) != present:
                        return size
    return None


def upsetting_sets(standing, seats, rankings, doubtful):
    """The smallest sets of keys of `doubtful` that can upset the opening."""
    present = opening(standing, seats, rankings)
    for size in range(1, len(doubtful) + 1):
        found = [
            keys
            for keys in combinations(doubtful, size)
            if any(
                opening(standing, seats, swapped(rankings, [doubtful[key][0] for key in keys], into))
                != present
                for into in product(*(doubtful[key][1:] for key in keys))
            )
        ]
        if found:
            return found
    return []


def every_way(rankings, doubtful):
    alike = Counter(frozenset(readings) for readings in doubtful.values())
    first = [readings[0] for readings in doubtful.values()]
    for way in product(*(combinations_with_replacement(readings, size) for readings, size in alike.items())):
        yield swapped(rankings, first, [ranking for group in way for ranking in group])


def best_division(firsts, least, percent):
    """Tries every area. `firsts` has a list of holders for each box; gives the boxes' places, or None."""
    best = {len(firsts): []}
    for start in reversed(range(len(firsts))):
        held, options = Counter(), []
        for stop in range(start + 1, len(firsts) + 1):
            held.update(firsts[stop - 1])
            valid = held.total()
            if stop in best and valid >= least and 100 * max(held.values()) <= percent * valid:
                options.append((start, stop, valid))
        if options:
            area = max(options, key=lambda option: len(best[option[1]]))
            best[start] = [area, *best[area[1]]]
    return best.get(0)
