from support import Supplier, counts, detail, error, stockline

from testkit import BenchCase


class Stockline(BenchCase):
    def test_runs_in_and_out_of_order(self):
        """R5.1, R5.8: a run is loaded, and an older one refused."""
        acme = Supplier(self.bench)
        self.assertEqual(counts(acme.send("stockline", stockline(7, detail("A")))), (1, 1, 0, 0))
        self.assertEqual(error(acme.send("stockline", stockline(6, detail("A")))), "stale")
