from support import Terminal

from testkit import BenchCase


class Fees(BenchCase):
    def test_an_amended_offer_is_lifted(self):
        """R2.2, R2.3, R2.5, R2.7, R2.8: both sides pay the house."""
        x = Terminal(self.bench).opened()
        x("FEES WIND 10 30", "SELL ada s1 WIND 10 300", "AMEND ada s1 4 250")
        answer = x("BUY bob b1 WIND 5 250 IOC")
        self.assertEqual((answer["state"], answer["filled"], answer["fee"]), ("cancelled", 4, 3))
        self.assertEqual(x.holds("house"), (4, 0))
        x.rejects("too-late", "AMEND ada s1 1 250")
