from support import Gateway, T

from testkit import BenchCase


class Corrections(BenchCase):
    def test_correct_and_withdraw(self):
        """R2.2, R2.3, R2.6: a meter's readings are corrected."""
        site = Gateway(self.bench)
        site.put((0, 10), (1, 90), (2, 95))
        site.put((1, 40, 1), (2, None, 1))
        self.assertEqual(site.read("n max rise"), [(2, 40, 30)])
        self.assertEqual(site.error("put", samples=[[T, None]]), "invalid")
