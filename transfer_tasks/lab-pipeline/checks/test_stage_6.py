from support import dose, full_lab, op, read

from testkit import BenchCase


class Controls(BenchCase):
    def test_a_passed_blank_narrows_it_down(self):
        """R6.1, R6.4, R6.5, R6.8, R6.9, R6.10: of two lots, one is vouched for."""
        lab = full_lab(self.bench)
        lab.record(dose("a", "mix", at=1), dose("a", "buffer", at=2), dose("b", "buffer", at=3))
        lab.record(read("c1", "a", control=True), read("c2", "b", control=True))
        lab.measure(c1=90, c2=1)
        lab.refuse(op("suspects", assay="mumps"), "unknown")
        answer = lab.ask(op("suspects", assay="flu"))
        self.assertEqual([incident["lots"] for incident in answer["incidents"]], [{"mix": 1}])
        self.assertEqual(answer["vouched"], {"mix": None})
