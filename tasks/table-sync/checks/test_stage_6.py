from support import ORDERS, Sync

from testkit import BenchCase


class OldDumps(BenchCase):
    def test_adopt(self):
        """R6.1, R6.2, R6.5: one good line and one bad."""
        sync = Sync(self.bench, ORDERS)
        answer = sync("adopt", "orders", sync.file("id\t_lsn\tqty", "7\t40\t3", "8\t41\ttwelve"))
        self.assertEqual((answer["read"], answer["rejected"], sync.rows()), (1, [3], [(7, 3, None)]))
