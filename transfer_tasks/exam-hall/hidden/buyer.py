# engram-canary-b8f4667f-556c-4222-9814-94a8d32f69b2
"""The buyer's test of stage 7, and ways to fill a hall for it."""

from support import Centre, pick

ROUNDS = 24


def must_not_matter(bench, build, one_round, few=12, many=1200, rounds=ROUNDS):
    """`build(centre, n)` fills a hall. `one_round(centre, n, turn)` asks, and checks what it is told."""
    limit = float("inf")
    for n in (few, many):
        centre = Centre(bench, f"hall{n}")
        build(centre, n)
        one_round(centre, n, 0)
        warm = centre.hall.cpu_seconds
        for turn in range(1, rounds + 1):
            one_round(centre, n, turn)
            used = centre.hall.cpu_seconds - warm
            assert used <= limit, (
                f"with {n}, {used:.2f} s are gone by round {turn}; {limit:.2f} s are allowed"
            )
        limit = 3 * used + 0.2
        centre.hall.kill()


def slices(items, length=500):
    items = list(items)
    return [items[at : at + length] for at in range(0, len(items), length)]


def crowd(centre, n, prefix="s", **where):
    names = [f"{prefix}{number:05}" for number in range(n)]
    for part in slices(names):
        centre.seat(*part, **where)
    return names


def type_all(centre, answers):
    for part in slices(answers):
        centre.type(*part)


def upload_all(centre, events, desk="d1"):
    for part in slices(events):
        centre.upload(*part, desk=desk)


def wish_all(centre, wishes):
    for part in slices(wishes.items()):
        centre.wish(**dict(part))


def ladder(centre, n):
    """The exam `wide`, in which s00000 scores 0, s00001 scores 10, and so on. `bonus` is unanswered."""
    digits = {f"o{at}": {"ABCDEFGH"[d]: 10 * d * 8**at for d in range(8)} for at in range(4)}
    centre.exam("wide", bonus={"A": 1, "B": 15, "C": 10**6, "D": -(10**6)}, **digits)
    names = crowd(centre, n, exam="wide")
    spelt = [(name, at, number // 8**at % 8) for number, name in enumerate(names) for at in range(4)]
    type_all(centre, (pick(name, "ABCDEFGH"[digit], f"o{at}") for name, at, digit in spelt if digit))
    return names
