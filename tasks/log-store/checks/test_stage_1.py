from support import includes, start

from testkit import BenchCase


class Logs(BenchCase):
    def test_append_and_read(self):
        """R1.4, R1.5, R1.7, R1.10: a batch comes back as it was sent."""
        reel = start(self.bench, "orders")
        includes(reel.append("orders", ("a", b"hello"), b"hi"), first=0, next=2)
        self.assertEqual(reel.read("orders", origin=0), [(0, "a", b"hello"), (1, None, b"hi")])
        includes(reel.ok("stat", log="orders"), start=0, next=2, count=2, stored=7)

    def test_refusals(self):
        """R1.3, R1.4, R1.6: the connection outlives a refusal."""
        reel = start(self.bench, "orders")
        reel.refused("no_log", "stat", log="other")
        reel.refused("conflict", "append", b"x", log="orders", records=[{"size": 1}], expect=4)
        reel.refused("bad_request", "read", log="orders", origin="0")
