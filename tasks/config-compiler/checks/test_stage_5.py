from support import MISSING, lines_of, put

from testkit import BenchCase


class Provenance(BenchCase):
    def test_why_and_inputs(self):
        """R5.1, R5.2, R5.5: a value from two files."""
        put(self.bench, {"a.cfg": 'include "b.cfg"\nx = $y', "b.cfg": "y = 1"})
        known, unknown = lines_of(self.bench, "why", "a.cfg", "x", "z")
        self.assertEqual(known["sources"], [["a.cfg", 2], ["b.cfg", 1]])
        MISSING.check(unknown)
        self.assertEqual(lines_of(self.bench, "inputs", "a.cfg")[0]["files"], ["a.cfg", "b.cfg"])
