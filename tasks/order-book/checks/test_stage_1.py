from support import Terminal, deals

from testkit import BenchCase


class Matching(BenchCase):
    def test_a_trade_and_a_cancel(self):
        """R1.4, R1.7, R1.9, R1.10, R1.11, R1.12: bob lifts part of ada's offer."""
        x = Terminal(self.bench).opened()
        x("SELL ada s1 WIND 10 250", "BUY bob b1 WIND 4 260")
        self.assertEqual(deals(x("TRADES 1")), [(4, 250, "bob", "ada")])
        self.assertEqual(x.book(), ([], [[250, 6]]))
        x("CANCEL ada s1", "DRAW ada CASH 11000")
        self.assertEqual(x.order("ada s1"), ("cancelled", 0, 4))
        self.assertEqual(x.holds("bob"), (9000, 0))
        x.rejects("funds", "BUY ada b1 WIND 1 1")
