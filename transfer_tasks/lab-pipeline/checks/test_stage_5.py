from support import fill, full_lab, op, pour, read

from testkit import BenchCase


class Pools(BenchCase):
    def test_a_pool_is_resolved(self):
        """R5.2, R5.3, R5.5, R5.6, R5.7: clearing one of two leaves the other."""
        lab = full_lab(self.bench)
        lab.record(fill("a", "s1"), pour("a", "b"), fill("b", "s2"), read("both", "b"))
        lab.calls(s1="pending", s2="pending", s3=None)
        lab.measure(both=90)
        lab.calls(s1="redo", s2="redo")
        lab.record(read("one", "a"))
        lab.measure(one=3)
        lab.calls(s1="negative", s2="positive")
        lab.refuse(op("calls"), "invalid")
        lab.run()
