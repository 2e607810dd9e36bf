import random

from support import TentCase, protest, seen


class Protests(TentCase):
    def test_a_short_history_with_kills(self):
        """R1.5, R1.7, R5.2, R5.6, R5.8, R5.11: a ruling is cut off, and sent again."""
        wire, ms = self.bench.tripwire(), random.Random(5).randint(1, 50)
        tent = self.pitch(tripwire=wire).sprint({1: 500, 2: None})
        tent.write("reads", reads=[seen(2, 700)])
        tent.write(
            "protest", protests=[protest("a", 1, "behind", other=2), protest("b", 2, "penalty", ms=ms)]
        )
        for point, id in enumerate("ba", 1):
            ruling = {"key": id, "rulings": [{"id": id, "verdict": "upheld"}]}
            wire.kill_at(point)
            try:
                tent.write("rule", **ruling)
            except OSError:
                tent.restart()
            wire.disarm()
            self.assertEqual(tent.write("rule", **ruling), 5 + point)
        self.assertEqual(tent.times(1, 2), [701 + ms, 700 + ms])
        self.assertEqual(tent.error("protest", protests=[protest("c", 2, "behind", other=1)]), "conflict")
