"""Who holds what. It is worked out when asked and never stored, so nothing can leave it stale."""

from collections import defaultdict
from sqlite3 import Connection

from stockroom.piles import SHELF


class Deal:
    """One item's shelf, dealt out to its open orders."""

    def __init__(self, db: Connection, sku: str, today: str) -> None:
        shelf = db.execute(
            "select code, expires, units from lots join piles on lot = number"
            " where sku = ? and place = ? and expires >= ? and units > 0 order by expires, number",
            (sku, SHELF, today),
        ).fetchall()
        self.free: dict[str, int] = {code: units for code, _, units in shelf}
        self.hands: dict[int, dict[str, int]] = defaultdict(dict)
        for order, good_until, wanted in db.execute(
            "select id, good_until, quantity from orders join wants on ordered_in = id"
            " where sku = ? and state = 'open' order by id",
            (sku,),
        ):
            for code, expires, _ in shelf:
                if expires >= good_until and (taken := min(wanted, self.free[code])):
                    self.hands[order][code] = taken
                    self.free[code] -= taken
                    wanted -= taken

    def reserved(self, code: str) -> int:
        return sum(hand.get(code, 0) for hand in self.hands.values())
