from support import MISSING, expect

from testkit import BenchCase


class Variants(BenchCase):
    def test_a_variant(self):
        """R4.1, R4.5: like that one, but."""
        value = {"a": {"x": 1, "y": 2}, "b": {"x": 1, "y": 3}}
        expect(self.bench, {"a { x = 1; y = 2 }\nb = $a\nb.y = 3": value, "b = ‸$a; b.y = 3": MISSING})
