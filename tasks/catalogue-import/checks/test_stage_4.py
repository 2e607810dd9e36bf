from support import changes, counts, error, stocked

from testkit import BenchCase


class Deliveries(BenchCase):
    def test_an_amendment_sent_twice(self):
        """R4.1, R4.3, R4.6, R4.7: one effect, and the id is then taken."""
        acme = stocked(self.bench)
        for _ in range(2):
            self.assertEqual(counts(acme.amend(changes("adjust,A,,,-1"), "--delivery", "d")), (2, 0, 1, 0))
        self.assertEqual(error(acme.amend(changes("drop,A,,,"), "--delivery", "d")), "reused")
