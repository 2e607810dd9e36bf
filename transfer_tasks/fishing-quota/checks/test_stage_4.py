from support import deal, grant, landing, open_books, refusal, terms, transfer

from testkit import BenchCase


class Deals(BenchCase):
    def test_a_lease_comes_back(self):
        """R4.1, R4.3: in time for the lender's own landing."""
        office = open_books(self.bench)
        office.file(grant("ann", 0, 80), landing("ann", 50, 80))
        self.assertEqual(office.room("ann", 10, to="bo", until=50), 80)
        office.file(transfer("ann", "bo", 10, 60, until=50))
        self.assertEqual([office.balance("bo", hour) for hour in (49, 50)], [60, 0])

    def test_a_gridlock_is_settled(self):
        """R4.4, R4.5, R4.7, R4.10: two deals pay for each other, and a third cannot go."""
        office = open_books(self.bench)
        office.lodge(deal("out", terms("ann", "bo", 9, 50)), deal("back", terms("bo", "ann", 9, 50)))
        office.lodge(deal("stuck", terms("cy", "di", 9, 1)))
        self.assertEqual(office.settle(), ["out", "back"])
        office.post("/deals/stuck/withdraw")
        self.assertEqual(office.state("stuck"), "withdrawn")
        self.assertEqual(refusal(office.send("/deals/out/withdraw", {})), "conflict")
