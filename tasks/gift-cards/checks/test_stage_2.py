from support import StreetCase, refused, shows, start_copy


class BadWifi(StreetCase):
    def test_a_repeat_at_another_copy(self):
        """R2.1, R2.3, R2.4: one hold, and the key is used up."""
        hold = self.office.hold(300, once="cake")
        self.assertEqual(start_copy(self.bench).hold(300, once="cake"), hold)
        refused(self.office.try_hold(301, once="cake"), 422, "key_reused")

    def test_giving_up(self):
        """R2.7, R2.8: a reversed hold is released."""
        self.office.hold(300, once="cake")
        shows(self.office.post("/reversals", key="cake"), 200)
        refused(self.office.try_hold(300, once="cake"), 409, "reversed")
        self.office.card(available=1000, held=0)
