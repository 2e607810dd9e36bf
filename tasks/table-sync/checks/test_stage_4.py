from support import ORDERS, Sync, alter, put

from testkit import BenchCase


class Schemas(BenchCase):
    def test_rename_and_add(self):
        """R4.1, R4.2, R4.7: the table changes, and the old view does not."""
        sync = Sync(self.bench, ORDERS)
        sync.apply(put(1, 7, qty=1), alter(2, 2, "rename qty units", "add price int 5"))
        self.assertEqual((sync.columns(), sync.rows()), ("id units note price", [(7, 1, None, 5)]))
        self.assertEqual(sync.columns("orders__v1"), "id qty note")
