from support import Gateway, T

from testkit import BenchCase


class Retention(BenchCase):
    def test_seal(self):
        """R4.2, R4.4, R4.5, R4.6: a sealed quarter hour."""
        site = Gateway(self.bench)
        site.put((0, 1), (60, 2))
        self.assertEqual(site.sweep(2000, raw=1000)["seal"], T + 900)
        self.assertEqual(site.put((5, 9))["late"], 1)
        self.assertEqual(site.read("n sum"), [(2, 3)])
        self.assertEqual(site.error("read", step=60, count=1, **{"from": T}), "too-fine")
