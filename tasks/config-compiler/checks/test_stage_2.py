from support import Error, expect

from testkit import BenchCase


class Layers(BenchCase):
    def test_a_layer_over_a_base(self):
        """R2.1, R2.2, R2.3, R2.6, R2.7: override, remove and add."""
        outcomes = {
            'include "base.cfg"\na = 2; unset b; c += [2]': {"a": 2, "c": [1, 2]},
            '‸include "nowhere.cfg"': Error("unreadable"),
        }
        expect(self.bench, outcomes, {"base.cfg": "a = 1; b = 1; c = [1]"})
