from support import RiverCase, canal, objects, point, reading, right


class Canals(RiverCase):
    def test_a_senior_on_a_dry_creek_is_served_by_canal(self):
        """R9.1, R9.2, R9.5, R9.6, R9.8, R9.10: the canal carries only what the creek lacks."""
        office = self.office
        rights = [right("town", "creek", 1880, 1), right("ames", "fork", 1902, 10)]
        gauged = [reading("fork", "06-01", 100), reading("creek", "06-01", 4)]
        office.enter(point("fork"), point("creek"), canal("high", "fork", "creek", 2), *rights, *gauged)
        self.assertEqual(office.rights("06-02"), {"town": 24, "ames": 80})
        self.assertEqual(office.canals("06-02"), {"high": 20})
        self.assertEqual(office.canals("06-02", "used"), {"high": 40})
        objects(office.offer(canal("back", "creek", "fork", 1)), "loop")
