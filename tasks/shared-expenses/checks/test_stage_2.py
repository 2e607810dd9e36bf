from support import CHOIR, DAY, post, refused, sides

from testkit import BenchCase


class Receipts(BenchCase):
    def test_an_itemised_bill_half_refunded(self):
        """R2.3, R2.4, R2.6, R2.8: the tip is spread, and so is the refund."""
        bill = [f"{DAY} spend #d =60+6 by cy=6 dee for items", "+ 40 for ana ben", "+ 20 for cy"]
        entries = post(self.bench, CHOIR, *bill, f"{DAY} refund #r 33 of #d")["entries"]
        self.assertEqual(sides(entries["d"]), "cy 6.00, dee 60.00 / ana 22.00, ben 22.00, cy 22.00")
        self.assertEqual(sides(entries["r"]), "cy -3.00, dee -30.00 / ana -11.00, ben -11.00, cy -11.00")

    def test_shares_must_fit(self):
        """R2.1, R2.2: more than the whole."""
        refused(self.bench, CHOIR, f"{DAY} spend #a 10 by ana ‸for ben=6 cy=50% !! split")
