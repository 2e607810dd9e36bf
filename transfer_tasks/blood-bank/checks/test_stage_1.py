from itertools import count

from support import Bank, BankCase, donation, word_of


class Shelves(BankCase):
    def test_a_bag_goes_to_one_patient_whom_it_suits(self):
        """R1.6, R1.9, R1.10, R1.11, R1.13, R1.14, R1.15: from the shelf to the patient."""
        bank = self.bank
        self.assertEqual(bank.choices("otto"), ["o1", "o2"])
        self.assertEqual(bank.try_issue("otto", "a1"), "unsuitable")
        bank.issue("ann", "a1")
        bank.post("/discards", bags=["o2"])
        self.assertEqual(bank.bag("a1", "state", "patient", "issued_at"), ("issued", "ann", bank.now))
        self.assertEqual(bank.get("/patients/ann")["bags"], ["a1"])
        self.assertEqual(bank.stock(), ["o1"])

    def test_a_kill_at_each_commit_of_a_delivery(self):
        """R1.5, R1.7: both bags are booked in, or neither."""
        wire = self.bench.tripwire()
        for point in count(1):
            doomed = Bank(self.bench, tripwire=wire)
            doomed.stock()
            wire.kill_at(point, "commit")
            try:
                doomed.book(donation(f"x{point}"), donation(f"y{point}"))
            except OSError:
                self.assertTrue(wire.tripped)
            self.assertEqual(*(word_of(self.bank.look(f"/bags/{id}{point}")) for id in "xy"))
            if not wire.tripped:
                break
