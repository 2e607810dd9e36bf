from support import contents, do, fill, tarball

from testkit import BenchCase


class Tarballs(BenchCase):
    def test_a_short_chain(self):
        """R6.1, R6.4, R6.8: a full archive, an incremental one and a broken one."""
        archives = {
            "20290101-0200.full.tar": tarball(("a", b"1")),
            "20290102-0200.incr.tar": tarball(("b", b"2")),
            "20290103-0200.full.tar": b"disk full",
        }
        fill(self.bench, "old", archives)
        report, _ = do(self.bench, "adopt s old", "restore s@2 back")
        self.assertEqual([report["archives"][name] for name in archives], ["adopted", "adopted", "broken"])
        self.assertEqual(contents(self.bench, "back"), {"a": b"1", "b": b"2"})
