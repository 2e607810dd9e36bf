from support import Terminal, deals

from testkit import BenchCase


class Auctions(BenchCase):
    def test_a_crossed_book_is_uncrossed(self):
        """R5.1, R5.2, R5.3: 260 moves the most."""
        x = Terminal(self.bench).opened()
        x("CALL WIND", "BUY bob b1 WIND 5 260", "SELL ada s1 WIND 2 250", "SELL cat s1 WIND 3 260")
        self.assertEqual(x.book(), ([[260, 5]], [[250, 2], [260, 3]]))
        self.assertEqual(deals(x("UNCROSS WIND")), [(2, 260, "bob", "ada"), (3, 260, "bob", "cat")])
        x.rejects("wrong-phase", "UNCROSS WIND")
