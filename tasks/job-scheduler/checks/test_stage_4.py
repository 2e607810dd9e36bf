from support import Scheduler, jan7, pairs

from testkit import BenchCase


class Repairs(BenchCase):
    def test_redo_and_waive(self):
        """R4.1, R4.6: a done run is done again, fails, and is waived."""
        s = Scheduler(self.bench)
        s.define("export")
        s.clock.set(jan7("10:00"))
        s.work("export")
        run = {"job": "export", "due": jan7("10:00")}
        self.assertEqual(s.refusal("waive", **run), "wrong-state")
        self.assertEqual(pairs(s.do("redo", **run)["reset"]), pairs([run]))
        s.work("export", exit=1)
        s.do("waive", **run)
        self.assertEqual(s.runs("export", "state"), ["waived"])
