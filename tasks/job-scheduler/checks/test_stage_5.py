from support import Scheduler, jan7, pairs

from testkit import BenchCase


class Calendars(BenchCase):
    def test_holiday_and_deadline(self):
        """R5.1, R5.2, R5.5, R5.6: Tuesday is closed."""
        s = Scheduler(self.bench)
        s.do("calendar", name="hq", weekend=["sat", "sun"], holidays=["2030-01-08"])
        slots = s.preview("0 10 * * *", jan7("09:00"), 2, calendar="hq", by="12:00")
        self.assertEqual(slots, ["2030-01-07T10:00", "2030-01-09T10:00"])
        s.clock.set(jan7("13:00"))
        self.assertEqual(pairs(s.do("overdue")["runs"]), [("probe", jan7("10:00"))])
        self.assertEqual(
            s.refusal("define", job="a", when="0 1 * * *", command="x", calendar="mars"), "no-calendar"
        )
