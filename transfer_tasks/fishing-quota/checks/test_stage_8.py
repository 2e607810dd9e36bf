from support import grant, open_books, refusal, rules_body, transfer

from testkit import BenchCase


class Rules(BenchCase):
    def test_a_buyer_may_now_carry_kilos_over(self):
        """R8.1, R8.3, R8.4: in a season that is long past."""
        office = open_books(self.bench, length=10, carry=10)
        office.file(grant("ann", 0, 500), transfer("ann", "bo", 3, 200))
        office.set_rules((0, 10, "held"))
        self.assertEqual(office.balances(10), [30, 20, 0, 0])
        self.assertEqual(
            refusal(office.send("/stocks/cod/rules", rules_body((0, 10, "owned")), "PUT")), "invalid"
        )
