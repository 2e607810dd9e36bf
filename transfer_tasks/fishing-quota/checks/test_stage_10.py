from support import grant, landing, open_books, refusal

from testkit import BenchCase


class Sailings(BenchCase):
    def test_kilos_that_a_later_landing_needs_are_no_leeway(self):
        """R10.1, R10.2, R10.3, R10.4: two seasons, with nothing carried over."""
        office = open_books(self.bench, length=100)
        office.file(grant("ann", 10, 900), landing("ann", 90, 700), grant("ann", 130, 400))
        self.assertEqual([office.sailing("ann", kg) for kg in (200, 201, 401)], [10, 130, None])
        self.assertEqual(office.haul("ann"), (400, 130))
        self.assertEqual(refusal(office.get("/haul", holder="ann", stock="cod", first=5, last=4)), "invalid")
