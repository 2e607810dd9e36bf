from support import grant, landing, open_books, refusal, transfer

from testkit import BenchCase


class Books(BenchCase):
    def test_entries_add_up_by_the_hour(self):
        """R1.5, R1.6, R1.7, R1.8, R1.9, R1.14: and they are there after a restart."""
        office = open_books(self.bench)
        self.assertEqual(office.file(transfer("ann", "bo", 40, 200), grant("ann", 0, 900)), 2)
        office.file(landing("bo", 41, 250))
        office.restart()
        self.assertEqual([office.balance("bo", hour) for hour in (39, 40, 41)], [0, 200, -50])
        self.assertEqual(refusal(office.offer(grant("ann", 0, 0))), "invalid")

    def test_kilos_that_are_fished_later_cannot_be_sold(self):
        """R1.4, R1.11, R1.13: the refusal names the hour of the harm."""
        office = open_books(self.bench)
        office.file(grant("ann", 0, 900), landing("ann", 500, 800))
        self.assertEqual(office.short(transfer("ann", "bo", 40, 101)), ("ann", "cod", 500))
        self.assertEqual(office.balance("ann", 40), 900)
