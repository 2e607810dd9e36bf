from support import OfficeCase, good, refused


class Move(OfficeCase):
    def test_the_stand_up_follows_the_team(self):
        """R6.1, R6.4: before and after a move, and a move in the past."""
        self.office.add("06-02T09:00", "FREQ=DAILY;COUNT=2")
        good(self.office.move("Europe/Lisbon", "06-03"), 201)
        self.assertEqual(self.office.starts(), ["06-02T07:00", "06-03T08:00"])
        refused(self.office.move("Asia/Tokyo", "01-02"), 409, "past")
