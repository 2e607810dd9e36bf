from support import RiverCase, answered, objects, point, reading, right


class Strikes(RiverCase):
    def test_a_false_reading_is_struck_and_put_back(self):
        """R13.2, R13.3, R13.4, R13.5: the revision under it counts again meanwhile."""
        office = self.office
        office.enter(point("fork"), right("ames", "fork", 1902, 1), reading("fork", "06-01", 20))
        office.enter(reading("fork", "06-01", 5, revision=2))
        said = answered(office.post("/strikes", {"strike": [2]}))
        self.assertEqual((said["version"], said["fell"], said["rose"]), (3, [2], []))
        self.assertEqual(office.rights("06-02"), {"ames": 20})
        self.assertEqual(answered(office.post("/strikes", {"restore": [2]}))["rose"], [2])
        self.assertEqual(office.rights("06-02"), {"ames": 5})
        objects(office.post("/strikes", {"strike": [3]}), "not_strikable")
