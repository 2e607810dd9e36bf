from support import Scheduler, jan7

from testkit import BenchCase


class Timetable(BenchCase):
    def test_slots_become_runs(self):
        """R1.3, R1.7, R1.10: a weekday job in Berlin."""
        s = Scheduler(self.bench)
        slots = s.preview("30 2 * * mon-fri", jan7("09:00"), 2, zone="Europe/Berlin")
        self.assertEqual(slots, ["2030-01-08T01:30", "2030-01-09T01:30"])
        self.assertEqual(s.do("show", job="probe")["zone"], "Europe/Berlin")
        s.clock.advance(days=1)
        self.assertEqual(s.runs("probe", "due"), ["2030-01-08T01:30:00Z"])

    def test_refusals(self):
        """R1.1, R1.4: a bad schedule defines nothing."""
        s = Scheduler(self.bench)
        self.assertEqual(s.refusal("define", job="a", when="61 * * * *", command="x"), "bad-schedule")
        self.assertEqual(s.refusal("runs", job="a"), "no-job")
