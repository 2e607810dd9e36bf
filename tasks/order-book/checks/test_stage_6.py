from support import Terminal, logged

from testkit import BenchCase


class Takeover(BenchCase):
    def test_one_open_order(self):
        """R6.1, R6.4, R6.5, R6.6: three events, backwards."""
        x = Terminal(self.bench)
        self.bench.write("greenex.log", logged("3;END", "2;ORD;7;eve;B;SUN;2;2,5", "1;DEP;eve;EUR;20"))
        x.rejects("no-file", "TAKEOVER other.log")
        self.assertEqual(x("TAKEOVER greenex.log")["orders"], 1)
        self.assertEqual(x.holds("eve"), (1500, 500))
