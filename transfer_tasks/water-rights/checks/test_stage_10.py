from support import RiverCase, answered, objects, point, reading, right


class Districts(RiverCase):
    def test_a_deputy_sees_one_creek(self):
        """R10.1, R10.2, R10.3: the other creek is left out."""
        office = self.office
        rights = [right("ames", "fork", 1902, 1), right("bell", "creek", 1880, 1)]
        office.enter(point("fork", "mill"), point("mill"), point("creek"), *rights)
        office.enter(reading("fork", "06-20", 9), reading("creek", "06-20", 4))
        sheet = answered(office.get("/sheets/2030-06-20", district="mill"))
        self.assertEqual((sorted(sheet["points"]), list(sheet["rights"])), (["fork", "mill"], ["ames"]))
        changes = answered(office.get("/changes", {"from": 1}, district="creek"))["changes"]
        self.assertEqual([(row["right"], row["after"]) for row in changes], [("bell", 4)])
        objects(office.get("/sheets/2030-06-20", district="nowhere"), "not_found")
