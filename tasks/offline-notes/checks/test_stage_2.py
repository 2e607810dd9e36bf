from support import Script

from testkit import BenchCase


class Packets(BenchCase):
    def test_two_identifications(self):
        """R2.1, R2.4, R2.8: both titles are kept."""
        self.bench.write("letter", "Dear Ann")
        with Script(self.bench, "ann", "bo") as s:
            s("ann add Saxifraga ''")
            s.send("ann", "bo")
            s("ann edit ann-1 title 'S. rivularis'")
            s("bo edit ann-1 title 'S. cernua'")
            s.send("bo", "ann")
            s("ann show ann-1", title="S. cernua", disputed={"title": ["S. cernua", "S. rivularis"]})
            s("ann unpack letter", error="bad-packet")
