from support import ALTOS, ANN, choir

from testkit import BenchCase


class OldArchive(BenchCase):
    def test_absorb(self):
        """R6.1, R6.4: an old message becomes a post."""
        listd = choir(self.bench)
        self.bench.write("old.mbox", "From ann Thu Mar  4 09:15:00 2010\nFrom: ann at example.org\n\nHello\n")
        self.assertEqual(listd.get(f"ABSORB {ALTOS} old.mbox")["added"], 1)
        self.assertEqual(listd.get(f"SHOW {ALTOS} 1")["from"], ANN)
        self.assertEqual(listd.code(f"ABSORB {ALTOS} missing.mbox"), 550)
