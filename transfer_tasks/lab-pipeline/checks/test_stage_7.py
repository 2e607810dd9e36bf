from support import dose, fill, full_lab, op, pour, read

from testkit import BenchCase


class Redo(BenchCase):
    def test_the_cheaper_leftover_is_used(self):
        """R7.1, R7.2, R7.3, R7.5, R7.9: an extract is left beside the swab."""
        lab = full_lab(self.bench)
        lab.record(
            fill("a", "s1", 900), pour("a", "P:A1", 300), pour("a", "b"), dose("b", "mix"), read("r", "b")
        )
        lab.do("recall", id="n1", lot="mix")
        terms = {
            "kits": [{"id": "k", "assays": ["flu"], "count": 5}],
            "prices": {"flu": {"extract": 2, "swab": 9}},
        }
        lab.refuse(op("plan", portion=0, **terms), "invalid")
        answer = lab.ask(op("plan", portion=20, **terms))
        self.assertEqual([job["vessel"] for job in answer["jobs"]], ["P:A1"])
        self.assertEqual((answer["unmet"], answer["cost"]), ([], 2))
