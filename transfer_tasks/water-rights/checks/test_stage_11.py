from support import RiverCase, objects, point, reading, right


class Seepage(RiverCase):
    def test_mondays_water_comes_up_on_another_creek(self):
        """R11.1, R11.3, R11.4: a half on the next day, and a quarter on the third."""
        office = self.office
        ames = right("ames", "fork", 1902, 1, seeps={"point": "creek", "percents": [50, 0, 25]})
        gauged = [reading("fork", "06-01", 20), reading("fork", "06-02", 0), reading("creek", "06-01", 0)]
        office.enter(point("fork"), point("creek"), ames, right("bell", "creek", 1880, 1), *gauged)
        self.assertEqual([office.points(f"06-0{n}", "seepage")["creek"] for n in (1, 2, 3, 4)], [0, 10, 0, 5])
        self.assertEqual(office.rights("06-04")["bell"], 5)
        objects(
            office.offer(right("x", "fork", 1902, 1, seeps={"point": "creek", "percents": []})), "invalid"
        )
