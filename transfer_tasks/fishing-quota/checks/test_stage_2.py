from support import grant, landing, open_books, refusal

from testkit import BenchCase


class Seasons(BenchCase):
    def test_a_fifth_is_carried_over(self):
        """R2.1, R2.3, R2.4, R2.8, R2.10, R2.11, R2.12: and the next season lives on part of it."""
        office = open_books(self.bench, length=100, carry=20)
        office.file(grant("ann", 0, 500), landing("ann", 150, 30))
        self.assertEqual(office.kept_and_lapsed("ann", 100), (100, 400))
        self.assertEqual(
            office.statement("ann", 1),
            {"opening": 100, "granted": 0, "traded": 0, "landed": 30, "closing": 70, "cap": 0, "lapsing": 70},
        )
        self.assertEqual(office.room("ann", 10), 470)
        self.assertEqual(
            refusal(office.get("/statement", holder="ann", stock="cod", season=10_000)), "invalid"
        )
