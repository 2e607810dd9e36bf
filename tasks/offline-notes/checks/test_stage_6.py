from support import Script

from testkit import BenchCase


class Desk(BenchCase):
    def test_editing_a_file(self):
        """R6.1, R6.2, R6.5: the file's text becomes the body."""
        with Script(self.bench, "ann", "bo") as s:
            s("ann add Carex draft")
            s("ann desk")
        self.assertEqual((self.bench.data / "ann/desk/ann-1.txt").read_text(), "draft")
        self.bench.write("data/ann/desk/ann-1.txt", "fair copy")
        self.bench.write("data/bo/desk/photo.txt", b"\xff\xd8")
        with Script(self.bench) as s:
            s("ann desk")
            s("ann show ann-1", body="fair copy")
            s("bo desk", error="bad-text")
