from support import ANA, W1, feed, run, shift

from testkit import BenchCase


class NetPay(BenchCase):
    def test_levy_and_transfers(self):
        """R4.1, R4.2, R4.3, R4.5, R4.6, R4.7: a tenth is withheld."""
        feed(
            self.bench,
            *ANA,
            "levy 2029 10 50000",
            ("accounts ana bank:0", "malformed"),
            "accounts ana bank:2 savings:1",
            shift(1, "09:00-10:40"),
            run(W1, paid_on="2029-10-12", levy="10.00", transfers={"bank": "60.00", "savings": "30.00"}),
            ("year ana 2029", {"pay": "100.00", "net": "90.00"}),
        )
