from support import CHOIR, DAY, post, refused, sides

from testkit import BenchCase


class Currencies(BenchCase):
    def test_yen(self):
        """R3.1, R3.3, R3.5, R3.6: both sets of figures."""
        lines = ["currency JPY 0", f"{DAY} rate JPY 0.0062", f"{DAY} spend #r 3000 JPY by ana for ben cy"]
        entry = post(self.bench, CHOIR, *lines)["entries"]["r"]
        self.assertEqual(sides(entry["original"]), "ana 3000 / ben 1500, cy 1500")
        self.assertEqual(sides(entry), "ana 18.60 / ben 9.30, cy 9.30")

    def test_a_rate_is_needed(self):
        """R3.4: none has been posted."""
        refused(self.bench, CHOIR, "currency JPY 0", f"{DAY} pay #p 5 ‸JPY from ana to ben !! no-rate")
