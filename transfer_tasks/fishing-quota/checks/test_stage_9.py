from support import grant, landing, open_books, periods_body, refusal

from testkit import BenchCase


class Pools(BenchCase):
    def test_what_a_member_does_is_booked_to_the_pool(self):
        """R9.1, R9.2, R9.3, R9.6: for as long as she is a member."""
        office = open_books(self.bench)
        office.file(grant("ann", 0, 40), grant("ann", 100, 300), landing("ann", 900, 15))
        office.set_pools("ann", (100, "di"), (900, None))
        self.assertEqual(office.balances(900), [25, 0, 0, 300])
        self.assertEqual(
            refusal(office.send("/holders/ann/pools", periods_body((0, "ann")), "PUT")), "invalid"
        )
