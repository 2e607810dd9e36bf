from support import error, feed, stocked

from testkit import BenchCase


class Shop(BenchCase):
    def test_the_file_shows_accepted_feeds_only(self):
        """R3.1, R3.6: a refused feed leaves it alone."""
        acme = stocked(self.bench)
        self.assertEqual(error(acme.load(feed("B,Bat,1,1", "C"))), "rejected")
        self.assertEqual(acme.shop(), (1, [("A", "Axe", 100, 5)]))
