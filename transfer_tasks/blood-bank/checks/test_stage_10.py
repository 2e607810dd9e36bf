from support import BankCase


class Corridor(BankCase):
    def test_a_bag_crosses_the_corridor(self):
        """R10.1, R10.2, R10.7: the bank hears of it from the receiver."""
        bank = self.bank
        theatre, maternity = bank.install("theatre"), bank.install("maternity")
        bank.lend("theatre", "o1")
        theatre.hear()
        maternity.hear()
        maternity.read(theatre.hand(maternity, "o1"))
        self.assertEqual(theatre.outcome("/handovers", to="maternity", bags=["o1"]), "gone")
        maternity.issue("ann", "o1")
        maternity.report()
        self.assertEqual(bank.bag("o1", "state", "place"), ("issued", "maternity"))
