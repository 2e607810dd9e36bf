from support import dose, fill, full_lab, op, pour, read

from testkit import BenchCase


class Late(BenchCase):
    def test_a_late_dose_is_corrected(self):
        """R3.1, R3.3, R3.4, R3.7, R3.8: only a dose before the pour gets to the reading."""
        lab = full_lab(self.bench)
        lab.do("recall", id="n1", lot="mix", until=500)
        lab.record(fill("a", "s1", at=10), pour("a", "b", at=30, id="p"), read("r", "b", at=40))
        lab.record(dose("a", "mix", at=20, id="d"))
        lab.spoiled("r")
        lab.expect(op("look", vessel="a", at=15), ul=100, lots=[])
        lab.do("amend", entries=[dose("a", "mix", at=35, id="d")])
        lab.spoiled()
        lab.do("strike", ids=["p"])
        lab.reading("r", samples=[])
        lab.refuse(op("strike", ids=["never"]), "unknown")
        lab.run()
