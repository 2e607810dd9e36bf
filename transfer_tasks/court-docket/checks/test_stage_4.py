from support import OfficeCase, deadline, entry, refused


class Record(OfficeCase):
    def test_what_was_said_before_a_correction(self):
        """R4.1, R4.2, R4.5, R4.6: the old day can still be read."""
        office = self.open()
        then = office.enter(entry("served"), deadline("answer", 14, "served"))
        office.enter(entry("served", "2030-01-08"))
        self.assertEqual(office.day("answer", as_of=then), "2030-01-21")
        self.assertEqual(len(office.read("/items/cv:served/history")["versions"]), 2)
        (move,) = office.read("/cases/cv/moved", since=then)["moved"]
        self.assertEqual((move["id"], move["was"], move["now"]), ("cv:answer", "2030-01-21", "2030-01-22"))
        self.assertEqual(refused(office.get("/cases", as_of="2031-01-01T00:00:00Z")), (400, "invalid"))
