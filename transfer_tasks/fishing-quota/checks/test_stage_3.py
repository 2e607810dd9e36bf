import itertools
import random

from support import HOLDERS, Office, accepted, grant, open_books, refusal, transfer, void

from testkit import BenchCase


class Counter(BenchCase):
    def test_repeats_and_voids_at_two_copies(self):
        """R3.1, R3.2, R3.3, R3.9: each copy knows what the other has filed."""
        first, second = open_books(self.bench), Office(self.bench)
        first.file(grant("ann", 0, 70, id="g"))
        self.assertEqual(second.file(grant("ann", 0, 70, id="g")), 0)
        self.assertEqual(refusal(second.offer(grant("ann", 0, 71, id="g"))), "conflict")
        second.file(void("g"))
        self.assertEqual(first.balance("ann", 0), 0)

    def test_a_short_history_with_a_kill_at_every_write(self):
        """R2.9, R3.6, R3.10: each batch is sent until it is answered, and no kilo is made or lost."""
        office, dice, granted = open_books(self.bench, wired=True, length=10, carry=50), random.Random(3), 0
        for key in ("first", "second"):
            giver, taker = dice.sample(HOLDERS, 2)
            hour, kg = dice.randrange(30), dice.randrange(50, 99)
            body = {"entries": [grant(giver, hour, 2 * kg), transfer(giver, taker, hour, kg)]}
            for point in itertools.count(1):
                if not office.killed_during(point, "/entries", body, key=key):
                    break
                self.assertIn(self.kilos(office), (granted, granted + 2 * kg))
            granted += 2 * kg
            self.assertEqual(accepted(office.keyed(key, "/entries", body))["filed"], 2)
            self.assertEqual(self.kilos(office), granted)

    def kilos(self, office):
        return sum(sum(office.kept_and_lapsed(holder, 35)) for holder in HOLDERS)
