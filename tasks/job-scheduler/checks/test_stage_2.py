from support import Scheduler, jan7

from testkit import BenchCase


class Workers(BenchCase):
    def test_claim_beat_finish(self):
        """R2.1, R2.3, R2.4, R2.6: one attempt from start to end."""
        s = Scheduler(self.bench)
        s.define("backup")
        self.assertIsNone(s.claim())
        s.clock.set(jan7("10:00"))
        ticket = s.take("backup")
        s.clock.advance(seconds=30)
        self.assertEqual(s.do("beat", ticket=ticket)["expires"], jan7("10:01:30"))
        s.do("finish", ticket=ticket, exit=0)
        self.assertEqual(s.runs("backup", "state"), ["done"])
        self.assertEqual(s.refusal("beat", ticket=ticket), "void-ticket")
