from support import dose, fill, full_lab, op, read

from testkit import BenchCase


class Dilution(BenchCase):
    def test_a_thin_sample_is_not_cleared(self):
        """R11.1, R11.3, R11.4, R11.5: one part in a hundred is too little."""
        lab = full_lab(self.bench)
        lab.record(fill("a", "s1", 1), fill("a", "s2", 49), dose("a", "salt", 50), read("r", "a"))
        lab.measure(r=1)
        lab.do("limit", assay="flu", parts=20)
        lab.reading("r", faint=["s1"])
        lab.calls(s1="redo", s2="negative")
        lab.refuse(op("limit", assay="flu", parts=0), "invalid")
        lab.run()
