from support import CHOIR, DAY, brief, post, refused, succeeded

from testkit import BenchCase


class Statements(BenchCase):
    def test_a_fix_after_closing(self):
        """R4.1, R4.4, R4.7, R4.8: the statement stands, and the difference waits."""
        slip = DAY + " spend #a {} by ana for ben"
        report = post(self.bench, CHOIR, slip.format(10), "close 2030-03-31", "fix " + slip.format(12))
        self.assertEqual(brief(report["statements"][0]["balances"]), "ana 10.00, ben -10.00")
        self.assertEqual(brief(report["pending"]), "ana 2.00, ben -2.00")
        (transfer,) = succeeded(self.bench.run("settle"))["transfers"]
        self.assertEqual((transfer["from"], transfer["to"], transfer["amount"]), ("ben", "ana", "12.00"))

    def test_void_twice(self):
        """R4.3: the second finds nothing."""
        refused(self.bench, CHOIR, f"{DAY} pay #p 5 from ana to ben", "void #p", "void ‸#p !! unknown")
