from support import MISSING, expect

from testkit import BenchCase


class References(BenchCase):
    def test_references(self):
        """R3.1, R3.2, R3.6: as a value, in a string, and to nothing."""
        expect(self.bench, {'a = $b; b = 1; c = "n${b}"': {"a": 1, "b": 1, "c": "n1"}, "a = ‸$b": MISSING})
