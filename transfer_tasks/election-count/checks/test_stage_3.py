import itertools
import random

from support import ElectionCase


class Kills(ElectionCase):
    def test_a_short_history_with_a_kill_at_each_write(self):
        """R3.7: two boxes in one file arrive together or not at all."""
        self.in_harbour()
        dice, wire, before = random.Random(3), self.bench.tripwire(), {"hall": 10}
        for point in itertools.count(1):
            after = {"hall": dice.randint(1, 9), "pier": point}
            scan = self.scan(**{box: ["ann"] * size for box, size in after.items()})
            wire.kill_at(point)
            self.bench.run("load", "harbour", scan, tripwire=wire)
            found = self.bench.run("boxes", "harbour").json()["boxes"]
            self.assertIn(found, [before, after] if wire.tripped else [after])
            if not wire.tripped:
                break
            before = found
