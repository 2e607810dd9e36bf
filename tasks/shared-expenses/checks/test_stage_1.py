from support import CHOIR, DAY, brief, post, refused, sides, succeeded

from testkit import BenchCase


class Slips(BenchCase):
    def test_spend_pay_and_report(self):
        """R1.1, R1.2, R1.10, R1.12: two entries, seen by a later run."""
        post(
            self.bench,
            CHOIR,
            f"{DAY} spend #f 100 by ana for ana ben cy*2",
            f"{DAY} pay #p 20 from ben to ana",
        )
        report = succeeded(self.bench.run("report"))
        self.assertEqual(brief(report["balances"]), "ana 55.00, ben -5.00, cy -50.00")
        self.assertEqual(sides(report["entries"]["p"]), "ben 20.00 / ana 20.00")

    def test_faults_are_located(self):
        """R1.3, R1.7, R1.9: a stranger and a bad amount."""
        refused(
            self.bench,
            CHOIR,
            f"{DAY} pay #a 5 from ana to ‸zed !! unknown",
            f"{DAY} pay #b ‸5,50 from ana to ben !! amount",
        )
