from support import dose, fill, full_lab, op, pour, read

from testkit import BenchCase


class Hinges(BenchCase):
    def test_a_bad_dose_is_poured_in(self):
        """R12.1, R12.2, R12.3: without the dose or the pour, or with a wash between them, all is well."""
        lab = full_lab(self.bench)
        lab.record(dose("b", "mix", id="in"), fill("a", "s1"), pour("b", "a", id="over"), read("r", "a"))
        lab.do("recall", id="n", lot="mix")
        lab.expect(op("hinges", id="r"), entries=["in", "over"])
        lab.expect(op("lapses", id="r"), vessels=["b"])
        lab.refuse(op("hinges", id="over"), "unknown")
        lab.run()
