from support import DeskCase, problem


class Batches(DeskCase):
    def test_one_paid_and_one_cancelled(self):
        """R2.1, R2.5, R2.6, R2.9: a batch of two."""
        ada, bo = self.desk.queue(ada=5000, bo=7000)
        self.desk.must(f"POST /payouts/{bo}/cancel")
        self.assertEqual([self.desk.work(), self.desk.work()], [(ada, "paid"), None])
        self.assertEqual(self.bank.payments, [("acct-ada", 5000)])
        self.assertEqual(problem(self.desk.ask(f"POST /payouts/{ada}/cancel")), (409, "too_late"))
        self.desk.books(paid=5000, available=7000)
