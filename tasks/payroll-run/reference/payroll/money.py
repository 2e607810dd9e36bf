"""Rounding that neither makes nor loses a cent."""

from collections.abc import Mapping
from heapq import nlargest


def printed(cents: int) -> str:
    return f"{'-' * (cents < 0)}{abs(cents) // 100}.{abs(cents) % 100:02}"


def half_up(numerator: int, denominator: int) -> int:
    return (2 * numerator + denominator) // (2 * denominator)


def apportion(exact: Mapping[str, int], per_cent: int) -> dict[str, int]:
    """Cents that add up to the rounded total. Earlier keys win ties."""
    dropped = {part: worth % per_cent for part, worth in exact.items()}
    topped_up = nlargest(half_up(sum(dropped.values()), per_cent), dropped, key=dropped.__getitem__)
    return {part: worth // per_cent + (part in topped_up) for part, worth in exact.items()}


def divide(net: int, shares: Mapping[str, int]) -> dict[str, int]:
    transfers = {account: net * held // sum(shares.values()) for account, held in shares.items()}
    transfers[next(iter(shares))] += net - sum(transfers.values())
    return transfers
