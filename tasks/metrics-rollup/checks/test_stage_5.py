from support import Gateway, pick

from testkit import BenchCase


class FrostLog(BenchCase):
    def test_load(self):
        """R5.1, R5.3, R5.5: a small card, and a missing one."""
        site = Gateway(self.bench)
        report = site.load("01.01.2030 00:05:00;-18,5\nnonsense\n")
        self.assertEqual(pick(report, "taken bad_lines"), (1, [2]))
        self.assertEqual(site.read("sum"), [-18500])
        self.assertEqual(site.error("load", path="absent", zone="UTC"), "no-file")
