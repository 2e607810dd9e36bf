from support import DeskCase, problem


class Workers(DeskCase):
    def test_a_stalled_worker_is_evicted(self):
        """R4.2, R4.4, R4.6: another worker finishes its payout."""
        [ada] = self.desk.queue(ada=5000)
        finish = self.desk.stall(self.bank, "w1")
        self.desk.payout(ada, worker="w1")
        self.assertEqual(self.desk.must("POST /workers/w1/evict")["payouts"], [ada])
        self.assertEqual(self.desk.work("w2"), (ada, "paid"))
        self.assertEqual(problem(finish()), (409, "claim_lost"))
