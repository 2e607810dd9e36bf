from support import DAY, HOUR, START, BankCase, delivery, promise


class Outlook(BankCase):
    def test_a_lapse_and_a_delivery(self):
        """R12.1, R12.2, R12.3: each brings the second promise one bag."""
        bank = self.bank
        bank.promise(promise("first", "ann"), promise("second", "ann", 2, START + DAY))
        bank.post("/discards", bags=["o1", "o2"])
        expected = [("first", 1), ("second", 0, (START + HOUR, 1), (START + 2 * HOUR, 2))]
        self.assertEqual(bank.outlook(delivery(START + 2 * HOUR)), expected)
        self.assertEqual(bank.outcome("/outlook", deliveries=[delivery(START)]), "invalid")
