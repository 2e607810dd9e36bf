from support import OfficeCase, good, refused


class Events(OfficeCase):
    def test_add_change_and_delete(self):
        """R1.3, R1.4, R1.7, R1.9: the life of an event."""
        id = self.office.add("03-04T09:00", minutes=45)
        self.assertEqual(self.office.spans(), [("03-04T08:00", "03-04T08:45")])
        self.assertEqual(good(self.office.edit("PATCH", id, {"title": "Kickoff"}))["version"], 2)
        good(self.office.edit("DELETE", id), 204)
        self.assertEqual(self.office.agenda(), [])

    def test_refusals(self):
        """R1.1, R1.10: a bad start and an old version."""
        refused(self.office.propose("03-04 09:00"), 400, "invalid")
        refused(self.office.edit("DELETE", self.office.add("03-04T09:00"), version=7), 412, "stale")
