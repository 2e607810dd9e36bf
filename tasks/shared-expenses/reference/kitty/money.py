"""Arithmetic on whole numbers of a currency's smallest unit."""

from collections.abc import Iterable, Mapping
from fractions import Fraction

Table = dict[str, int]


def divide(amount: int, weights: Mapping[str, Fraction | int], seniority: list[str]) -> Table:
    """Largest remainders get the odd units; among equals, the longest-standing member."""
    whole = sum(weights.values())
    if not whole:
        return {}
    exact = {name: Fraction(amount * weight, whole) for name, weight in weights.items()}
    shares = {name: int(share) for name, share in exact.items()}
    claimants = sorted(weights, key=lambda name: (shares[name] - exact[name], seniority.index(name)))
    for name in claimants[: amount - sum(shares.values())]:
        shares[name] += 1
    return shares


def negated(table: Table) -> Table:
    return {name: -units for name, units in table.items()}


def added(tables: Iterable[Table]) -> Table:
    total: Table = {}
    for table in tables:
        for name, units in table.items():
            total[name] = total.get(name, 0) + units
    return total


def spelt(units: int, decimals: int = 2) -> str:
    major, minor = divmod(abs(units), 10**decimals)
    return ("-" if units < 0 else "") + str(major) + (f".{minor:0{decimals}}" if decimals else "")
