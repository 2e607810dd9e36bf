from support import ORDERS, Source, Sync

from testkit import BenchCase


class Gaps(BenchCase):
    def test_resync(self):
        """R5.1, R5.4: a snapshot in two pages."""
        sync = Sync(self.bench, ORDERS)
        Source(self.bench).offer(900, [{"id": 7, "qty": 1}], [{"id": 8, "note": "gift"}])
        self.assertEqual(sync("resync")["rows"], 2)
        self.assertEqual(sync.rows(), [(7, 1, None), (8, None, "gift")])
