from support import Script

from testkit import BenchCase


class Fieldbook(BenchCase):
    def test_in_and_out(self):
        """R5.1, R5.4, R5.5, R5.9: one record."""
        self.bench.write("old.txt", "No: 12\nRev: 3\nTitle: Carex\n\nNorth side.\n.\n")
        with Script(self.bench, "ann") as s:
            s("ann adopt old.txt", taken=1, damaged=0)
            s("ann adopt missing.txt", error="no-file")
            s("ann export out.txt")
        written = (self.bench.files / "out.txt").read_bytes()
        self.assertEqual(written, b"Ref: old-12\r\nTitle: Carex\r\n\r\nNorth side.\r\n.\r\n")
