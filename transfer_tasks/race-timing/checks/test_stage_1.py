from support import TentCase, seen


class Finish(TentCase):
    def test_a_small_race_survives_a_restart(self):
        """R1.3, R1.4, R1.5, R1.7, R1.14, R1.16, R1.17: times, places and a resent write."""
        tent = self.pitch().sprint({1: 900, 2: None, 3: None})
        self.assertEqual(tent.write("reads", key="k", reads=[seen(2, 700)]), 4)
        tent.restart()
        self.assertEqual(tent.write("reads", key="k", reads=[seen(2, 700)]), 4)
        self.assertEqual(tent.rows(), [(2, 700, 1), (1, 900, 2)])
        self.assertEqual(tent.column("status", 3, 1), ["unfinished", "finished"])
        self.assertEqual(tent.error("results", bibs=[4]), "unknown")
