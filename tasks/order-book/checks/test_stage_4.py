from support import Terminal

from testkit import BenchCase


class Clearing(BenchCase):
    def test_a_day_with_one_trade(self):
        """R4.1, R4.4, R4.5: the tape becomes the day's file."""
        x = Terminal(self.bench).opened()
        x("SELL ada s1 WIND 10 250", "BUY bob b1 WIND 4 260")
        self.assertEqual(x.file("tape.csv"), "1,WIND,4,250,bob,ada\n")
        self.assertEqual(x("CLOSE mon")["cancelled"], 1)
        self.assertEqual(x.file("mon.trades.csv"), "1,WIND,4,250,bob,ada\n")
        x.rejects("exists", "CLOSE mon")
