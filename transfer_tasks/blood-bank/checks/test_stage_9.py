from support import BankCase, step


class Errata(BankCase):
    def test_a_correction_reaches_a_split(self):
        """R9.1, R9.2, R9.7, R9.8: the wrong donor and the wrong group."""
        bank = self.bank
        bank.work(step("o1", left=100, right=200))
        bank.issue("otto", "left")
        self.assertEqual(bank.outcome("/corrections", donation="left", group="A-"), "conflict")
        bank.correct("o1", donor="eve", group="A-")
        self.assertEqual(bank.incidents(), [("left", "otto", "unsuitable")])
        bank.describe("ann", "A+", avoid=["eve"])
        self.assertEqual(bank.choices("ann"), ["a1", "o2"])
