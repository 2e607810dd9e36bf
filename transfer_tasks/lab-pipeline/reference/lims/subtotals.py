# engram-canary-cae06732-795b-4892-9c95-19b37ab162a3
"""The net movement of a vessel between two moments, without adding up every draw.

A vessel with many movements is *busy*, and has subtotals over blocks of moments, at each of several
sizes. The total before any moment is then a few blocks of each size.
"""

from collections import Counter, defaultdict

from lims.store import Store

BUSY = 100
STEP = 6
SHIFTS = range(STEP, 63, STEP)

Movement = tuple[str, int, int]  # vessel, moment, microlitres gained


def _first_few(store: Store, vessel: str, start: int, stop: int) -> tuple[int, int]:
    count, ul = store.row(
        f"""SELECT count(*), sum(ul) FROM
        (SELECT ul FROM movements WHERE vessel = ? AND moment > ? AND moment < ? LIMIT {BUSY})""",
        vessel,
        start,
        stop,
    )
    return count, ul or 0


def update(store: Store, movements: list[Movement]) -> None:
    """Takes in changes that have been made to the movements."""
    changes = defaultdict(list)
    for vessel, moment, ul in movements:
        changes[vessel].append((moment, ul))
    for vessel, rows in changes.items():
        busy, due = store.row(
            f"""SELECT EXISTS (SELECT 1 FROM subtotals WHERE vessel = ?1),
            (SELECT 1 FROM movements WHERE vessel = ?1 LIMIT 1 OFFSET {BUSY - 1})""",
            vessel,
        )
        if busy:
            _add(store, vessel, rows)
        elif due:
            _add(store, vessel, store.rows("SELECT moment, ul FROM movements WHERE vessel = ?", vessel))


def _add(store: Store, vessel: str, rows: list[tuple[int, int]]) -> None:
    for shift in SHIFTS:
        blocks: Counter[int] = Counter()
        for position, ul in rows:
            blocks[position >> STEP] += ul
        rows = list(blocks.items())
        store.run_many(
            """INSERT INTO subtotals VALUES (?1, ?2, ?3, ?4)
            ON CONFLICT (vessel, shift, block) DO UPDATE SET ul = ul + ?4""",
            [(vessel, shift, block, ul) for block, ul in rows],
        )


def _total_before(store: Store, vessel: str, moment: int) -> int:
    total = _first_few(store, vessel, (moment >> STEP << STEP) - 1, moment)[1]
    query = "SELECT sum(ul) FROM subtotals WHERE vessel = ? AND shift = ? AND block >= ? AND block < ?"
    for shift in SHIFTS:
        block = moment >> shift
        total += store.value(query, vessel, shift, block >> STEP << STEP, block) or 0
    return total


def between(store: Store, vessel: str, start: int, stop: int) -> int:
    """Neither end is included."""
    count, ul = _first_few(store, vessel, start, stop)
    if count < BUSY:
        return ul
    return _total_before(store, vessel, stop) - _total_before(store, vessel, start + 1)
