from support import includes, start

from testkit import BenchCase


class Compaction(BenchCase):
    def test_compact_around_a_pin(self):
        """R5.1, R5.2, R5.3, R5.4, R5.6: the pinned value and the newest one stay."""
        reel = start(self.bench, "rates")
        reel.append("rates", ("eur", b"1"), ("eur", b"2"), ("eur", b"3"), ("eur", b"4"))
        reel.ok("pin", log="rates", name="january", upto=2)
        includes(reel.ok("compact", log="rates"), removed=2)
        self.assertEqual(reel.read("rates", origin=0), [(1, "eur", b"2"), (3, "eur", b"4")])
        reel.ok("unpin", log="rates", name="january")
        reel.refused("compacted", "get", log="rates", key="eur", upto=2)
