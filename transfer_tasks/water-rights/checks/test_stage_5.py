from support import RiverCase, answered, dates, noon, objects, point, reading, right


class Statements(RiverCase):
    def test_a_correction_after_closing(self):
        """R5.1, R5.2, R5.3, R5.4, R5.6, R5.9, R5.12: June stays put, and July puts it right."""
        office = self.office
        noon(self.bench, "08-02")
        gauged = [reading("mill", day, 10) for day in dates("06-01", "07-31")]
        office.enter(point("mill"), right("ames", "mill", 1902, 1), *gauged)
        objects(office.post("/closings", {"month": "2030-07"}), "out_of_turn")
        june = answered(office.post("/closings", {"month": "2030-06", "costs": {"mill": 900}}), 201)
        self.assertEqual([line["volume"] for line in june["lines"]], [300])
        self.assertEqual(june["fees"], {"mill": {"ames": 900}})
        office.enter(reading("mill", "06-05", 4, revision=2))
        july = answered(office.post("/closings", {"month": "2030-07"}), 201)
        self.assertEqual([(line["month"], line["volume"]) for line in july["adjustments"]], [("2030-06", -6)])
        self.assertEqual(answered(office.get("/closings/2030-06")), june)
        changes = answered(office.get("/changes", {"from": 1}))["changes"]
        self.assertEqual([(c["day"], c["before"], c["after"]) for c in changes], [("2030-06-05", 10, 4)])
