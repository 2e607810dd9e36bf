from support import BankCase, word_of


class Hatch(BankCase):
    def test_cards_go_both_ways(self):
        """R8.1, R8.2, R8.3, R8.4, R8.9: one of ours is shelved, and one of the supplier's is found."""
        bank, shelf = self.bank, self.bank.folder / "hatch" / "shelf"
        self.assertEqual(word_of(bank.send("/hatch/sync")), "unknown")
        card = "DONOR=far\r\nGROUP=B+\r\nVOL=250\r\nDRAWN=01.01.2030 10:00\r\nGOOD=31.01.2030 10:00\r\n"
        self.bench.write("data/hatch/shelf/S1.bag", card)
        self.bench.write("data/hatch/book-1.txt", "")
        shelf.with_name("hand").mkdir()
        bank.lend("hatch", "o1")
        bank.sync()
        self.assertTrue((shelf / "o1.bag").exists())
        self.assertEqual(bank.bag("S1", "state", "groups", "ml"), ("away", ["B+"], 250))
        bank.ask_back("o1")
        bank.sync()
        self.assertEqual((bank.bag("o1", "state"), (shelf / "o1.bag").exists()), ("stock", False))
