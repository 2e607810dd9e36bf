from support import bare_lab, dose, fill, op, pour, wash

from testkit import BenchCase


class Journal(BenchCase):
    def test_liquid_is_followed(self):
        """R1.1, R1.6, R1.9, R1.11, R1.12, R1.13, R1.15: a sample goes into a well, which is then washed."""
        lab = bare_lab(self.bench)
        lab.record(fill("a", "s1", 500), pour("a", "P:B3", 40), dose("P:B3", "mix7"))
        lab.run()
        lab.look("P:B3", ul=50, samples=["s1"], lots=["mix7"])
        lab.record(wash("P:B3"))
        lab.look("P:B3", ul=0, samples=[], lots=[])
        lab.refuse(op("look", vessel="z"), "unknown")
        lab.run()
