from support import BankCase, promise


class Promises(BankCase):
    def test_promises_share_the_shelf(self):
        """R3.1, R3.2, R3.5, R3.6, R3.7, R3.8, R3.9, R3.10, R3.14: three bags, all spoken for."""
        bank = self.bank
        bank.promise(promise("hip", "ann", 2), promise("knee", "otto"))
        refusal = bank.send("/promises", promises=[promise("toe", "otto")]).json()
        self.assertEqual((refusal["error"], refusal["witness"]), ("short", ["hip", "knee"]))
        self.assertEqual(bank.choices("ann"), [])
        self.assertEqual(bank.try_issue("ann", "o1"), "promised")
        bank.issue("ann", "a1", promise="hip")
        bank.post("/promises/knee/cancel")
        self.assertEqual(bank.cover(), [("hip", 1, 1)])
