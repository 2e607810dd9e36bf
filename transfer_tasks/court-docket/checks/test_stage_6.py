from support import OfficeCase, deadline, entry, goal, granted, refused


class Questions(OfficeCase):
    def test_the_last_day_to_serve(self):
        """R6.3, R6.4, R6.7: fourteen days before a Friday."""
        office = self.open(entry("served"), deadline("answer", 14, "served"))
        year = "2030-01-01", "2030-12-31"
        answer = granted(office.ask("served", *year, goal("answer", by="2030-03-16")))
        self.assertEqual(answer["day"], "2030-03-01")
        self.assertEqual(refused(office.ask("served", *year, goal("other"))), (404, "unknown"))
