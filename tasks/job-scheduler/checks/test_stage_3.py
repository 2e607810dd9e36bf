from support import Scheduler, jan7, pairs

from testkit import BenchCase


class Dependencies(BenchCase):
    def test_report_waits_for_export(self):
        """R3.2, R3.7, R3.8: a failed input keeps the report from running."""
        s = Scheduler(self.bench)
        s.define("export", "30 9 * * *")
        s.define("report", needs=["export"])
        self.assertEqual(
            s.refusal("define", job="export", when="0 9 * * *", command="x", needs=["report"]), "cycle"
        )
        s.clock.set(jan7("09:30"))
        ticket = s.take("export")
        s.do("finish", ticket=ticket, exit=1)
        s.clock.set(jan7("10:00"))
        self.assertIsNone(s.claim())
        causes = s.do("explain", job="report", due=jan7("10:00"))["causes"]
        self.assertEqual(pairs(causes), [("export", jan7("09:30"))])
