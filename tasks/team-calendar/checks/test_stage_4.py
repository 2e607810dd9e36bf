from support import OfficeCase, good, refused


class Rooms(OfficeCase):
    def test_a_room_is_booked_once(self):
        """R4.1, R4.3, R4.4: back to back is fine, and an overlap is not."""
        good(self.office.send("PUT", "/rooms/attic", {}), 201)
        self.office.add("03-04T09:00", room="attic")
        self.office.add("03-04T10:00", room="attic")
        refused(self.office.propose("03-04T08:30", room="attic"), 409, "clash", at="2030-03-04T07:30:00Z")
        self.assertEqual(self.office.starts(of="rooms/attic"), ["03-04T08:00", "03-04T09:00"])
