import sqlite3

from support import Auction, open_books, refusal

from testkit import BenchCase


class Tally(BenchCase):
    def test_the_auction_is_followed_and_then_closed(self):
        """R7.1, R7.3, R7.6, R7.10: two dockets, of which one is struck out."""
        office, auction = open_books(self.bench), Auction(self.bench.data / "tally")
        self.assertEqual(refusal(office.send("/tally/pull", {})), "unknown")
        auction.do("sell PD7 0 ann", "land A PD7 cod 5 120", "land B PD7 cod 6 30")
        office.pull()
        self.assertEqual(office.balance("ann", 6), -150)
        auction.do("strike A")
        office.post("/tally/takeover")
        self.assertEqual(office.balance("ann", 6), -30)
        with self.assertRaises((sqlite3.Error, OSError)):
            auction.do("land C PD7 cod 7 1")
