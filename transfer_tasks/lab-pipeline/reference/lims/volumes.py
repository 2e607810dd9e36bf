# engram-canary-cae06732-795b-4892-9c95-19b37ab162a3
"""How much is in a vessel. Its balance since the last wash is kept, so that draws need not be added up."""

from lims.store import DAWN, DUSK, Store


def wash_before(store: Store, vessel: str, moment: int) -> int:
    found = store.value("SELECT max(moment) FROM washes WHERE vessel = ? AND moment < ?", vessel, moment)
    return DAWN if found is None else int(found)


def wash_after(store: Store, vessel: str, moment: int) -> int:
    found = store.value("SELECT min(moment) FROM washes WHERE vessel = ? AND moment > ?", vessel, moment)
    return DUSK if found is None else int(found)


def _sum_between(store: Store, vessel: str, start: int, stop: int) -> int:
    query = "SELECT sum(ul) FROM movements WHERE vessel = ? AND moment > ? AND moment < ?"
    return int(store.value(query, vessel, start, stop) or 0)


def left_in(store: Store, vessel: str, before: int = DUSK) -> int:
    if before == DUSK:
        return max(0, int(store.value("SELECT ul FROM balances WHERE vessel = ?", vessel) or 0))
    return max(0, _sum_between(store, vessel, wash_before(store, vessel, before), before))


def shift(store: Store, movements: list[tuple[str, int, int]]) -> None:
    store.run_many(
        f"""INSERT INTO balances VALUES (?1, {DAWN}, ?3)
        ON CONFLICT (vessel) DO UPDATE SET ul = ul + ?3 WHERE washed < ?2""",
        movements,
    )


def rebase(store: Store, vessel: str) -> None:
    """After a vessel's washes have changed."""
    washed = wash_before(store, vessel, DUSK)
    if washed != store.value("SELECT washed FROM balances WHERE vessel = ?", vessel):
        balance = _sum_between(store, vessel, washed, DUSK)
        store.run("INSERT OR REPLACE INTO balances VALUES (?, ?, ?)", (vessel, washed, balance))
