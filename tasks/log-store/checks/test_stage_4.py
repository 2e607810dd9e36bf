from support import includes, start

from testkit import BenchCase


class Size(BenchCase):
    def test_trim(self):
        """R4.1, R4.2: the start moves, and the offsets do not."""
        reel = start(self.bench, "clicks")
        reel.append("clicks", b"a", b"b", b"c")
        includes(reel.ok("trim", log="clicks", before=2), start=2)
        self.assertEqual(reel.read("clicks", origin=2), [(2, None, b"c")])
        includes(reel.refused("trimmed", "read", log="clicks", origin=1), start=2)
