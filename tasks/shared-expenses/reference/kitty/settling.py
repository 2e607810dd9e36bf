"""A circle of n people whose balances cancel needs n - 1 transfers, so find as many circles as possible."""

from collections.abc import Iterator

from kitty.money import Table, spelt

SEARCH_LIMIT = 12


def circles(balances: Table) -> list[list[str]]:
    names = list(balances)
    if len(names) > SEARCH_LIMIT:
        return [names]
    # For each subset: the most times that a running total can touch zero, and an order that does it.
    best: list[tuple[int, tuple[str, ...]]] = [(0, ())]
    for subset in range(1, 1 << len(names)):
        options = ((best[subset ^ 1 << bit], name) for bit, name in enumerate(names) if subset >> bit & 1)
        (zeros, order), last = max(options)
        order += (last,)
        best.append((zeros + (sum(map(balances.__getitem__, order)) == 0), order))
    found: list[list[str]] = []
    running = 0
    for name in best[-1][1]:
        if running == 0:
            found.append([])
        found[-1].append(name)
        running += balances[name]
    return found


def transfers(balances: Table) -> Iterator[dict[str, str]]:
    for circle in circles(balances):
        due = {name: balances[name] for name in circle}
        while any(due.values()):
            debtor, *_, creditor = sorted(due, key=due.__getitem__)
            cents = min(-due[debtor], due[creditor])
            due[debtor] += cents
            due[creditor] -= cents
            yield {"from": debtor, "to": creditor, "amount": spelt(cents)}
