from support import BankCase


class Restore(BankCase):
    def test_a_ward_remembers_an_issue(self):
        """R11.1, R11.2, R11.4, R11.10: the loan and the issue both fall in the lost time."""
        bank = self.bank
        theatre = bank.install("theatre")
        thursday = bank.copy()
        bank.lend("theatre", "o1")
        theatre.hear()
        theatre.issue("ann", "o1")
        bank.restore(thursday, shelved="a1 o2")
        self.assertEqual(bank.try_issue("ann", "o1"), "gone")
        theatre.exchange()
        self.assertEqual(bank.bag("o1", "state", "patient"), ("issued", "ann"))
        self.assertEqual(bank.get("/strays")["issues"], [])
