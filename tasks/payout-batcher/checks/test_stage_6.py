from support import DeskCase, holds


class OldLedger(DeskCase):
    def test_a_small_export(self):
        """R6.1, R6.4, R6.5, R6.9: first without its total, and then with it."""
        rows = ["1;CREDIT;ada;DE1;120,50;;", "2;PAYOUT;ada;DE1;100;PM1;ok"]
        holds(self.desk.load(*rows, status=422), problem="bad_total")
        holds(self.desk.load(*rows, ";TOTAL;;;20.50;;"), taken=2, repeated=0)
        self.desk.seller("ada", account="DE1", available=2050, paid=10000)
