"""Holds, captures and refunds: cents move between pots and parts, and nowhere else."""

import os
from collections.abc import Iterator
from typing import Any

from giftdesk.forms import Json, insist
from giftdesk.safe import DAY, Safe
from giftdesk.wallet import cash_pot

HOLD_LIFE = 7 * DAY
AFTER_CAPTURE = 2 * DAY
SECOND_CHANCE = 14 * DAY


def drain(sources: list[Any], column: str, wanted: int, otherwise: str) -> Iterator[tuple[Any, int]]:
    insist(sum(source[column] for source in sources) >= wanted, otherwise)
    for source in sources:
        if cents := min(wanted, source[column]):
            wanted -= cents
            yield source, cents


def apportion(cents: int, weights: list[int]) -> list[int]:
    exact = [divmod(cents * weight, sum(weights)) for weight in weights]
    spare = cents - sum(floor for floor, _ in exact)
    lucky = sorted(range(len(exact)), key=lambda place: -exact[place][1])[:spare]
    return [floor + (place in lucky) for place, (floor, _) in enumerate(exact)]


def place_hold(safe: Safe, shop: str, codes: list[str], amount: int) -> str:
    hold = "h" + os.urandom(10).hex()
    query = "SELECT * FROM pot WHERE card = ? AND expires > ?"
    promotions = [pot for code in codes for pot in safe(query, code, safe.moment)]
    promotions.sort(key=lambda pot: (pot["expires"], pot["id"]))
    pots = promotions + [cash_pot(safe, code) for code in codes]
    for pot, cents in drain(pots, "free", amount, "insufficient"):
        safe("UPDATE pot SET free = free - ? WHERE id = ?", cents, pot["id"])
        safe("INSERT INTO held VALUES (NULL, ?, ?, ?)", hold, pot["id"], cents)
    safe("INSERT INTO hold VALUES (?, ?, ?, ?)", hold, shop, amount, safe.moment + HOLD_LIFE)
    return hold


def release(safe: Safe, hold: str) -> None:
    for pot, cents in safe("DELETE FROM held WHERE owner = ? RETURNING pot, cents", hold):
        safe("UPDATE pot SET free = free + ? WHERE id = ?", cents, pot)


def release_forgotten(safe: Safe) -> None:
    query = "SELECT DISTINCT owner FROM held CROSS JOIN hold ON hold.id = owner WHERE ends <= ?"
    for (hold,) in safe(query, safe.moment):
        release(safe, hold)


def take_capture(safe: Safe, hold: str, amount: int) -> str:
    capture = "c" + os.urandom(10).hex()
    parts = safe("SELECT * FROM held WHERE owner = ? ORDER BY id", hold)
    insist(parts, "closed")
    for part, cents in drain(parts, "cents", amount, "too_much"):
        safe("UPDATE held SET cents = cents - ? WHERE id = ?", cents, part["id"])
        safe("INSERT INTO paid VALUES (NULL, ?, ?, ?)", capture, part["pot"], cents)
    safe("DELETE FROM held WHERE owner = ? AND cents = 0", hold)
    safe("UPDATE hold SET ends = max(ends, ?) WHERE id = ?", safe.moment + AFTER_CAPTURE, hold)
    safe("INSERT INTO capture SELECT ?, id, shop, ? FROM hold WHERE id = ?", capture, amount, hold)
    return capture


def unrefunded(safe: Safe, capture: str) -> int:
    return safe.figure("SELECT sum(cents) FROM paid WHERE owner = ?", capture)


def refund(safe: Safe, capture: str, amount: int) -> None:
    insist(amount <= unrefunded(safe, capture), "too_much")
    parts = safe("SELECT * FROM paid WHERE owner = ? ORDER BY id", capture)
    for part, share in zip(parts, apportion(amount, [part["cents"] for part in parts]), strict=True):
        safe("UPDATE paid SET cents = cents - ? WHERE id = ?", share, part["id"])
        pot = safe.existing("SELECT * FROM pot WHERE id = ?", part["pot"])
        if pot["expires"] is None or pot["expires"] > safe.moment:
            safe("UPDATE pot SET free = free + ? WHERE id = ?", share, pot["id"])
        elif share:
            safe("INSERT INTO pot VALUES (NULL, ?, ?, 0, ?)", pot["card"], safe.moment + SECOND_CHANCE, share)


def describe_hold(safe: Safe, hold: str) -> Json:
    remaining = safe.figure("SELECT sum(cents) FROM held WHERE owner = ?", hold)
    return {
        **safe.existing("SELECT id, shop, amount FROM hold WHERE id = ?", hold),
        "captured": safe.figure("SELECT sum(amount) FROM capture WHERE hold = ?", hold),
        "remaining": remaining,
        "state": "open" if remaining else "closed",
    }


def describe_capture(safe: Safe, capture: str) -> Json:
    row = safe.existing("SELECT id, hold, amount FROM capture WHERE id = ?", capture)
    return {**row, "refunded": row["amount"] - unrefunded(safe, capture)}
