from support import ORDERS, Sync, bump, event, put

from testkit import BenchCase


class MoreEvents(BenchCase):
    def test_bump_move_and_half_a_transaction(self):
        """R2.1, R2.2, R2.6: the clear is still waiting for its partner."""
        sync = Sync(self.bench, ORDERS)
        sync.apply(
            put(1, 7, qty=1), bump(2, 7, qty=2), event(3, "move", 7, to=8), event(4, "clear", txn="t", of=2)
        )
        self.assertEqual(sync.rows(), [(8, 3, None)])
