from support import RiverCase, objects, point, reading, right


class Travel(RiverCase):
    def test_mondays_water_is_wednesdays(self):
        """R8.1, R8.2, R8.3, R8.10: the ditch leaves water for the town two days later."""
        office = self.office
        rights = [right("town", "mill", 1881, 5), right("ames", "fork", 1902, 10)]
        gauged = [reading("fork", "06-01", 200), reading("mill", "06-01", 0), reading("mill", "06-03", 50)]
        office.enter(point("fork", "mill"), point("mill"), *rights, *gauged)
        objects(office.offer(point("mill", travel=1, revision=2)), "invalid")
        office.enter(point("fork", "mill", travel=2, revision=2))
        self.assertEqual(office.rights("06-01"), {"town": 0, "ames": 130})
        self.assertEqual(office.rights("06-03")["town"], 120)
        self.assertEqual(office.rights("06-01", as_of=1), {"town": 120, "ames": 80})
