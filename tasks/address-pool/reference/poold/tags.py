"""Answers on record, for callers that send a request again."""

from poold.registry import Registry
from poold.wire import Order


def recall(registry: Registry, order: Order) -> str | None:
    """The answer that the order's tag dictates, or None if the order is to be carried out."""
    if order.tag is None:
        return None
    db = registry.db
    if db.execute("SELECT 1 FROM forgotten WHERE caller = ? AND upto >= ?", order.tag).fetchone():
        return "NO forgotten"
    for meaning, line in db.execute("SELECT meaning, line FROM said WHERE caller = ? AND seq = ?", order.tag):
        return str(line) if meaning == order.meaning else "NO mismatch"
    return None


def record(registry: Registry, order: Order, line: str) -> None:
    if order.tag is not None:
        registry.db.execute("INSERT INTO said VALUES (?, ?, ?, ?)", (*order.tag, order.meaning, line))


def forget(registry: Registry, by: str, upto: int) -> dict[str, object]:
    registry.db.execute(
        "INSERT INTO forgotten VALUES (?, ?) ON CONFLICT DO UPDATE SET upto = max(upto, excluded.upto)",
        (by, upto),
    )
    registry.db.execute("DELETE FROM said WHERE caller = ? AND seq <= ?", (by, upto))
    return {}
