from support import RiverCase, objects, point, reading, right


class Decrees(RiverCase):
    def test_a_season_a_decree_and_an_agreement(self):
        """R3.1, R3.3, R3.4, R3.8, R3.11: each changes its own days."""
        office = self.office
        rights = [right("town", "mill", 1881, 5, season={"from": "06-02", "to": "09-30"})]
        rights += [right("ames", "mill", 1902, 10)]
        office.enter(point("mill"), *rights, *(reading("mill", f"06-0{n}", 200) for n in range(1, 5)))
        decree = {"kind": "decree", "id": "d", "right": "town", "from": "2030-06-03", "to": "2030-06-03"}
        decree["signed"] = "2030-06-10T10:00:00Z"
        deal = {"kind": "agreement", "id": "a", "right": "town", "behind": "ames", "from": "2030-06-04"}
        objects(office.offer(decree), "invalid")
        office.enter({**decree, "rate": 1}, deal)
        self.assertEqual([office.rights(f"06-0{n}")["town"] for n in range(1, 5)], [0, 120, 24, 0])
