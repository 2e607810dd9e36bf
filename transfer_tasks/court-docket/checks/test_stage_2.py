from support import OfficeCase, closure, deadline, entry, refused


class Counting(OfficeCase):
    def test_a_deadline_moves_off_a_closure(self):
        """R2.4, R2.7, R2.8, R2.13, R2.14: fourteen days end on a holiday."""
        office = self.open(closure("2030-01-21"), entry("complaint"), deadline("answer", 14, "complaint"))
        (listed,) = office.read("/agenda", **{"from": "2030-01-01", "to": "2030-01-31"})["deadlines"]
        self.assertEqual((listed["id"], listed["day"], listed["state"]), ("cv:answer", "2030-01-22", "open"))
        self.assertEqual(refused(office.send(deadline("none", 0))), (400, "invalid"))
