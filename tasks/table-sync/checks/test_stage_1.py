from support import ORDERS, Sync, patch, put

from testkit import BenchCase


class Replica(BenchCase):
    def test_shuffled_and_repeated(self):
        """R1.2, R1.6, R1.7, R1.8, R1.10: a patch that overtook its put."""
        sync = Sync(self.bench, ORDERS)
        late = patch(12, 7, qty=3)
        self.assertEqual(sync.apply(late, put(10, 7, qty=1, note="gift"), late, "junk"), (2, 1, [4]))
        self.assertEqual((sync.rows(), sync.status()), ([(7, 3, "gift")], (2, 0)))
