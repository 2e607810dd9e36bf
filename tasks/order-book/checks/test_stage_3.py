from support import Terminal

from testkit import BenchCase


class Gateways(BenchCase):
    def test_a_cancel_overtakes_its_order(self):
        """R3.1, R3.2, R3.3, R3.7, R3.8, R3.9: the example, and a number given up."""
        x = Terminal(self.bench).opened()
        self.assertIsNone(x("SEQ east 2 CANCEL ada s1")["result"])
        self.assertEqual(x("GATEWAY east")["held"], [2])
        self.assertEqual(x("SEQ east 1 SELL ada s1 WIND 10 250")["next"], 3)
        self.assertEqual(x.order("ada s1"), ("cancelled", 0, 0))
        x("SKIP east 3")
        x.rejects("skipped", "SEQ east 3 FUND ada CASH 1")
