from support import DeskCase, unanswered


class SilentBank(DeskCase):
    def test_a_dropped_answer_is_looked_up(self):
        """R3.1, R3.2, R3.4: the bank pays and hangs up."""
        [ada] = self.desk.queue(ada=5000)
        self.bank.mishaps.append(unanswered)
        self.assertEqual(self.desk.work(), (ada, "doubtful"))
        self.bench.clock.advance(seconds=20)
        self.assertEqual(self.desk.work(), (ada, "paid"))
        self.assertEqual(self.bank.calls, ["POST", "GET"])
