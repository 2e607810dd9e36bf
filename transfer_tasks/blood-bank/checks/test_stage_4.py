from support import HOUR, START, BankCase, log


class Cold(BankCase):
    def test_a_warm_box_and_a_reissued_log(self):
        """R4.2, R4.4, R4.6, R4.7, R4.11, R4.12: bad seconds come and go."""
        bank = self.bank
        bank.post("/moves", bags=["o1"], place="box")
        bank.wait(HOUR)
        self.assertEqual(bank.outcome("/logs", logs=[log(1, START, bank.now + 1)]), "invalid")
        bank.log(log(1, START, START + 100, 90, "box"))
        self.assertEqual(bank.bag("o1", "place", "bad_seconds"), ("box", 100))
        bank.log(log(2, START + 40, START + 200, 40, "box"))
        self.assertEqual(bank.bag("o1", "bad_seconds"), 40)
        bank.issue("ann", "a1")
        bank.recall("r", "d-a1")
        self.assertEqual(bank.incidents(), [("a1", "ann", "recalled")])
