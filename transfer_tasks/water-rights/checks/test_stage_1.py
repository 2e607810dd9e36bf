from support import RiverCase, objects, point, reading, right


class River(RiverCase):
    def test_the_senior_downstream_is_served_first(self):
        """R1.5, R1.8, R1.9, R1.12, R1.13, R1.14, R1.15, R1.17: a dry day, a rank of two, and a refusal."""
        river = [point("fork", "mill"), point("mill"), right("town", "mill", 1881, 5)]
        ditches = [right("ames", "fork", 1902, 10), right("boyd", "fork", 1902, 30)]
        gauges = [reading("fork", "06-01", 200), reading("mill", "06-01", 20)]
        self.assertEqual(self.office.enter(*river, *ditches, *gauges), 1)
        self.assertEqual(self.office.rights("06-01"), {"town": 120, "ames": 25, "boyd": 75})
        self.assertEqual(self.office.points("06-01"), {"fork": 100, "mill": 0})
        objects(self.office.offer(right("cole", "nowhere", 1950, 1)), "unknown")
