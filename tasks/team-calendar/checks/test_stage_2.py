from support import OfficeCase, refused


class Series(OfficeCase):
    def test_a_weekly_series(self):
        """R2.1, R2.3, R2.6: Mondays and Thursdays, three times."""
        self.office.add("03-04T09:00", "FREQ=WEEKLY;BYDAY=MO,TH;COUNT=3")
        self.assertEqual(self.office.starts(), ["03-04T08:00", "03-07T08:00", "03-11T08:00"])
        self.assertEqual(self.office.agenda()[1]["slot"], "2030-03-07T09:00")

    def test_a_bad_rule(self):
        """R2.8: the part at fault is named."""
        refused(self.office.propose("03-04T09:00", "FREQ=DAILY;COUNT=0"), 400, "bad_rule", part="COUNT")
