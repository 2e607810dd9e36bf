from support import Site

from testkit import BenchCase


class ReadingScripts(BenchCase):
    def test_check(self):
        """R2.1, R2.2: the lines of the statements."""
        site = Site(self.bench)
        site.script(1, "SELECT ';';\n\nSELECT 2;")
        [script] = site.run("check")["scripts"]
        self.assertEqual((script["up"], script["down"]), ([2, 4], None))

    def test_reseal(self):
        """R2.9: only an applied script can be resealed."""
        Site(self.bench).simple(1).run("reseal --version 1", "not_applied")
