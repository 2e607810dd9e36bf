from support import App, declined, expect, open_venue, when

from testkit import BenchCase


class BusyPhones(BenchCase):
    def test_repeat_and_change(self):
        """R3.1, R3.4, R3.5, R3.7: a second tap at a second copy, then a change."""
        app, other = open_venue(self.bench.serve()), App(self.bench.serve())
        booking = app.book("19:00", key="tap")
        self.assertEqual(other.book("19:00", key="tap"), booking)
        expect(app.change(booking, start=when("19:30")), 200, version=2)
        declined(other.change(booking, party=1), "stale")
