from support import FIGURES, Gateway, T

from testkit import BenchCase


class Windows(BenchCase):
    def test_put_and_read(self):
        """R1.4, R1.7, R1.8, R1.9: two samples in one window."""
        site = Gateway(self.bench)
        self.assertEqual(site.put((30, 7), (0, 5))["taken"], 2)
        self.assertEqual(site.read(FIGURES), [(2, 12, 5, 7, 5, 7)])
        self.assertEqual(site.do("names")["series"], ["s"])

    def test_refusal(self):
        """R1.2, R1.3: a value that is not a number."""
        self.assertEqual(Gateway(self.bench).error("put", samples=[[T, "cold"]]), "invalid")
