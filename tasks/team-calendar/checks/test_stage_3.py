from support import OfficeCase, good, refused


class Exceptions(OfficeCase):
    def test_move_cancel_and_split(self):
        """R3.1, R3.2, R3.5, R3.8: four days, each treated differently."""
        id = self.office.add("03-04T09:00", "FREQ=DAILY;UNTIL=20300307")
        good(self.office.edit("PUT", id, {"start": "2030-03-05T14:00"}, "03-05T09:00"))
        good(self.office.edit("DELETE", id, None, "03-06T09:00"))
        rest = good(self.office.edit("POST", id, {}, "03-07T09:00"), 201)["id"]
        self.assertEqual(self.office.starts(), ["03-04T08:00", "03-05T13:00", "03-07T08:00"])
        self.assertEqual([entry["event"] for entry in self.office.agenda()], [id, id, rest])
        refused(self.office.edit("DELETE", id, None, "03-04T10:00"), 404, "not_found")
