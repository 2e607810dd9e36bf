"""Arithmetic on runs of addresses. Nothing here visits addresses one by one."""

from collections.abc import Iterable
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network
from typing import NamedTuple

Address = IPv4Address | IPv6Address
Network = IPv4Network | IPv6Network

SMALLEST_POOL = 4


class Run(NamedTuple):
    """Both ends belong to it."""

    low: int
    high: int

    @property
    def size(self) -> int:
        return self.high - self.low + 1

    def shared_with(self, other: "Run") -> int:
        return max(0, min(self.high, other.high) - max(self.low, other.low) + 1)


def single(address: Address) -> Run:
    return Run(int(address), int(address))


def whole(net: Network) -> Run:
    return Run(int(net.network_address), int(net.broadcast_address))


def usable(net: Network) -> Run:
    low, high = whole(net)
    return Run(low + 1, high - 1 if net.version == 4 else high)


def is_usable(address: Address, net: Network) -> bool:
    return address.version == net.version and usable(net).shared_with(single(address)) > 0


def address_in(net: Network, value: int) -> Address:
    return IPv4Address(value) if net.version == 4 else IPv6Address(value)


def first_gap(within: Run, size: int, obstacles: Iterable[Run]) -> Run | None:
    """The lowest run of that size and alignment. `within` must start aligned."""
    start = within.low
    for obstacle in sorted(obstacles):
        if obstacle.low >= start + size:
            break
        start = max(start, (obstacle.high // size + 1) * size)
    return Run(start, start + size - 1) if start + size - 1 <= within.high else None
