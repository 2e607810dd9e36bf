from support import START, BankCase, grant


class Signatures(BankCase):
    def test_two_lines_of_authority(self):
        """R5.1, R5.3, R5.6, R5.7, R5.9, R5.10: Sam trained Kim, but not Lee."""
        bank = self.bank
        bank.grant(grant("director", "sam"), grant("sam", "kim"), grant("director", "lee"))
        self.assertEqual(bank.partners("kim"), ["lee"])
        self.assertEqual(bank.try_issue("ann", "a1"), "unsigned")
        self.assertEqual(bank.try_issue("ann", "a1", signed=["sam", "kim"]), "dependent")
        bank.issue("ann", "a1", signed=["lee", "kim"])
        bank.revoke("director-sam", START - 1)
        self.assertEqual(bank.incidents(), [("a1", "ann", "unsigned")])
