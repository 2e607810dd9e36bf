from support import RiverCase, answered, objects, point, reading, right


class Calls(RiverCase):
    def test_the_junior_goes_without_as_late_as_may_be(self):
        """R12.1, R12.4, R12.5, R12.6, R12.7: two runs of three days each lack 30."""
        rights = [right("ames", "line", 1880, 1), right("bell", "line", 1902, 1)]
        self.office.enter(point("line"), *rights, reading("line", "06-01", 58))
        call = {"point": "line", "from": "2030-06-01", "to": "2030-06-04", "days": 3, "volume": 60}
        cuts = answered(self.office.get("/calls", call))["cuts"]
        self.assertEqual(
            [(cut["day"], cut["right"], cut["volume"]) for cut in cuts],
            [("2030-06-02", "bell", 6), ("2030-06-03", "bell", 24)],
        )
        objects(self.office.get("/calls", call, days=5), "invalid")
