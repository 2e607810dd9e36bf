from support import ORDERS, Source, Sync, drop, put

from testkit import BenchCase


class Pulling(BenchCase):
    def test_two_pages_and_a_dropped_call(self):
        """R3.1, R3.2, R3.5, R3.6: one failure is not the end."""
        sync, source = Sync(self.bench, ORDERS), Source(self.bench, [put(1, 7)], [put(2, 8)])
        source.mishaps["feed"] = [drop]
        self.assertEqual(sync("pull")["new"], 2)
        self.assertEqual((len(sync.rows()), source.acked), (2, {"s1": 2}))
