from support import OfficeCase, deadline, entry, granted, refused


class Expunged(OfficeCase):
    def test_not_even_the_clerk_finds_it(self):
        """R11.1, R11.3: what was counted from it has no day."""
        office = self.open(entry("arrest"), deadline("hearing", 7, "arrest"))
        self.assertEqual(refused(office.order("cv:arrest", who="ada")), (403, "forbidden"))
        granted(office.order("cv:arrest"))
        self.assertEqual(refused(office.get("/items/cv:arrest")), (404, "unknown"))
        self.assertIsNone(office.day("hearing"))
