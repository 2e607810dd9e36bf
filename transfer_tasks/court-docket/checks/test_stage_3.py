from support import OfficeCase, deadline, entry, refused, stay


class Stays(OfficeCase):
    def test_a_stay_stops_a_chain(self):
        """R3.1, R3.6, R3.9, R3.11: until the judge rules there is no day."""
        office = self.open(entry("served"), deadline("answer", 14, "served"), deadline("reply", 7, "answer"))
        self.assertEqual(office.day("reply"), "2030-01-28")
        office.enter(entry("motion", "2030-01-10"), stay("pause", "motion", None, "answer"))
        self.assertIsNone(office.day("reply"))
        self.assertEqual(refused(office.send(stay("pause", "motion", "reply", "answer"))), (409, "cycle"))
