# engram-canary-2443f06c-e1f1-4ac8-8999-e6a7992c9fda
"""What one reading of the field proves, given the orders that may still be on their way."""

from typing import Any

from signalbox.plan import Either
from signalbox.records import Told


class Outdoors:
    def __init__(self, reading: dict[str, Any], told: dict[str, Told]) -> None:
        self.occupied: set[str] = set(reading["occupied"])
        self.devices: dict[str, dict[str, Any]] = reading["devices"]
        self.told = told
        self.orders: list[dict[str, Any]] = []
        self.sure = {device: state["at"] for device, state in self.devices.items() if self._settled(device)}

    def _settled(self, device: str) -> bool:
        return self.devices[device]["at"] is not None and not self.threatened(device)

    def threatened(self, device: str) -> bool:
        """An order that is still alive would change it."""
        state = self.devices[device]
        return any(
            to != state["at"] and number >= state["mark"] for to, number in self.told.get(device, {}).items()
        )

    def met(self, need: list[Either]) -> bool:
        return all(any(self.sure.get(point) == position for point, position in pair) for pair in need)

    def order(self, device: str, to: str) -> None:
        """Note an order, to be sent once the record is safe. A repeat keeps its number while that will do."""
        told = self.told.setdefault(device, {})
        mark = self.devices[device]["mark"]
        latest = max([mark, *told.values()])
        if told.get(to) != latest:
            told[to] = latest + 1
        self.orders.append({"device": device, "to": to, "number": told[to]})
        if self.sure.get(device) != to:
            self.sure.pop(device, None)
