from support import includes, spool_entry, start

from testkit import BenchCase


class Spool(BenchCase):
    def test_adopt(self):
        """R6.1, R6.2, R6.6: sequence numbers become offsets."""
        self.bench.write("old/1.spool", b"SPL1" + spool_entry(7, b"a", b"x") + spool_entry(9, b"", b"y"))
        self.bench.write("old/consumers.txt", "billing 7\n")
        reel = start(self.bench)
        includes(reel.ok("adopt", log="orders", path="old"), start=7, next=10, count=2)
        self.assertEqual(reel.read("orders", group="billing"), [(9, None, b"y")])
        reel.refused("log_exists", "adopt", log="orders", path="old")
