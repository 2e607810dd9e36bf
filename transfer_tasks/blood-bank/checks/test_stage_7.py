from support import BankCase


class Fridges(BankCase):
    def test_one_bag_is_issued_on_the_ward_and_one_comes_back(self):
        """R7.1, R7.3, R7.4, R7.5, R7.6, R7.8, R7.11: a loan from start to end."""
        bank = self.bank
        theatre = bank.install("theatre")
        bank.lend("theatre", "o1 o2")
        self.assertEqual(bank.try_issue("ann", "o1"), "gone")
        theatre.hear()
        self.assertEqual(theatre.stock(), ["o1", "o2"])
        theatre.issue("otto", "o1")
        bank.ask_back("o2")
        theatre.exchange(2)
        self.assertEqual(bank.bag("o1", "state", "patient"), ("issued", "otto"))
        self.assertEqual((theatre.stock(), bank.stock()), ([], ["a1", "o2"]))
