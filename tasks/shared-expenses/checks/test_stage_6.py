from support import CHOIR, DAY, post, refused

from testkit import BenchCase


class OnePerson(BenchCase):
    def test_merge(self):
        """R6.1: one name is left."""
        report = post(self.bench, CHOIR, f"{DAY} spend #a 10 by ana for ben cy", "merge ben into cy")
        self.assertEqual(report["balances"], {"ana": "10.00", "cy": "-10.00", "dee": "0.00"})

    def test_a_stranger(self):
        """R6.1, R1.7: both names must have been added."""
        refused(self.bench, CHOIR, "merge ana into ‸zed !! unknown")
