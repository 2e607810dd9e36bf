"""Cards, and the pots of money on them."""

from giftdesk.forms import Json, card_code, insist
from giftdesk.safe import DAY, Safe


def live(safe: Safe, typed: object) -> str:
    card = safe.existing("SELECT * FROM card WHERE code = ?", card_code(typed))
    insist(card["heir"] is None, "retired")
    return str(card["code"])


def ensure(safe: Safe, code: str) -> bool:
    """Whether the card had to be created."""
    created = safe("INSERT OR IGNORE INTO card VALUES (?, NULL) RETURNING code", code)
    if created:
        safe("INSERT INTO pot VALUES (NULL, ?, NULL, 0, 0)", code)
    return bool(created)


def successor(safe: Safe, code: str) -> str:
    heirs = safe("SELECT heir FROM card WHERE code = ? AND heir NOT NULL", code)
    return str(heirs[0][0]) if heirs else code


def cash_pot(safe: Safe, code: str) -> Json:
    return dict(safe.existing("SELECT * FROM pot WHERE card = ? AND expires IS NULL", code))


def fund(safe: Safe, code: str, cents: int) -> None:
    pot = cash_pot(safe, code)["id"]
    safe("UPDATE pot SET funded = funded + ?, free = free + ? WHERE id = ?", cents, cents, pot)


def promote(safe: Safe, code: str, cents: int, days: int) -> None:
    safe("INSERT INTO pot VALUES (NULL, ?, ?, ?, ?)", code, safe.moment + days * DAY, cents, cents)


def replace(safe: Safe, lost: str, into: str) -> None:
    insist(lost != into)
    ensure(safe, into)
    old, new = cash_pot(safe, lost), cash_pot(safe, live(safe, into))["id"]
    safe("UPDATE pot SET funded = funded + ?, free = free + ? WHERE id = ?", old["funded"], old["free"], new)
    safe("DELETE FROM pot WHERE id = ?", old["id"])
    for parts in ("held", "paid"):
        safe(f"UPDATE {parts} SET pot = ? WHERE pot = ?", new, old["id"])
    safe("UPDATE pot SET card = ? WHERE card = ?", into, lost)
    safe("UPDATE card SET heir = ? WHERE ? IN (code, heir)", into, lost)


def describe(safe: Safe, code: str) -> Json:
    cash = cash_pot(safe, code)["free"]
    promo = safe.figure("SELECT sum(free) FROM pot WHERE card = ? AND expires > ?", code, safe.moment)
    held = safe.figure("SELECT sum(cents) FROM held JOIN pot ON pot.id = held.pot WHERE card = ?", code)
    return {"code": code, "available": cash + promo, "held": held, "cash": cash, "promo": promo}


def books(safe: Safe) -> Json:
    shops = dict(safe("SELECT shop, sum(cents) FROM paid JOIN capture ON capture.id = owner GROUP BY shop"))
    lapsed = safe.figure("SELECT sum(free) FROM pot WHERE expires <= ?", safe.moment)
    return {
        "issued": safe.figure("SELECT sum(funded) FROM pot"),
        "available": safe.figure("SELECT sum(free) FROM pot") - lapsed,
        "held": safe.figure("SELECT sum(cents) FROM held"),
        "spent": sum(shops.values()),
        "lapsed": lapsed,
        "shops": shops,
    }
