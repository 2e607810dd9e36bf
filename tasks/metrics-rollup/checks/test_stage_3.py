from support import Gateway, T

from testkit import BenchCase


class LocalDays(BenchCase):
    def test_a_day_in_berlin(self):
        """R3.1, R3.2, R3.8: a local day, and an unknown zone."""
        site = Gateway(self.bench)
        site.put((-60, 4))
        self.assertEqual(
            site.calendar("start n state", "Europe/Berlin", "2030-01-01"), [(T - 3600, 1, "closed")]
        )
        self.assertEqual(
            site.error("calendar", zone="Ice/Cap", unit="day", date="2030-01-01", count=1), "invalid"
        )
