from support import dose, full_lab, op, read, wash

from testkit import BenchCase


class Fading(BenchCase):
    def test_a_level_survives_a_wash(self):
        """R10.1, R10.5, R10.7, R10.8, R10.9: 7 becomes 3, which can be tolerated."""
        lab = full_lab(self.bench)
        lab.record(dose("a", "mix"), wash("a"), read("r", "a"))
        lab.do("recall", id="n1", lot="mix", strength=7)
        lab.look("a", level=3, tainted=True, lots=[])
        lab.spoiled("r")
        lab.do("tolerate", assay="flu", level=5)
        lab.spoiled()
        lab.refuse(op("tolerate", assay="flu", level=10), "invalid")
        lab.run()
