import gzip

from support import Supplier, counts, feed, problems

from testkit import BenchCase


class Giants(BenchCase):
    def test_packed_input(self):
        """R2.5, R2.7: gzip on standard input."""
        result = self.bench.run("load", "acme", "-", stdin=gzip.compress(feed("A,Axe,1,1").encode()))
        self.assertEqual(counts(result), (1, 1, 0, 0))

    def test_an_overlong_record(self):
        """R2.3: it ends the reading."""
        self.assertEqual(problems(Supplier(self.bench).load(feed("x" * 70_000, "y"))), ["2 too-long"])
