from support import dose, fill, full_lab, op, pour, read, spill

from testkit import BenchCase


class Traces(BenchCase):
    def test_a_recall_finds_a_reading(self):
        """R2.1, R2.3, R2.4, R2.5, R2.6, R2.7, R2.11, R2.12, R2.13: by pour, tip and spill."""
        lab = full_lab(self.bench)
        lab.record(dose("a", "mix"), pour("a", "b"), read("r", "b"))
        lab.do("recall", id="n1", lot="mix")
        lab.spoiled("r")
        lab.expect(op("reach", lot="mix"), vessels=["a", "b"], readings=["r"])
        lab.do("lift", id="n1")
        lab.reading("r", lots=["mix"], spoiled=False)
        lab.refuse(op("lift", id="n1"), "unknown")
        lab.record(fill("c", "s1"), pour("c", "d", tip="T"), pour("e", "P:A1", tip="T"), spill("P"))
        lab.look("P:A2", samples=[], strays=["s1"])
        lab.run()
