from support import declined, expect, open_venue

from testkit import BenchCase


class Bookings(BenchCase):
    def test_book_and_cancel(self):
        """R1.2, R1.3, R1.7, R1.8, R1.9, R1.10: one table, one evening."""
        app = open_venue(self.bench.serve())
        booking = app.book("18:30")
        app.look(booking, tables=["a"], ends_at="2030-01-11T20:30:00Z")
        declined(app.ask_for("19:00"), "full")
        self.assertEqual(app.slots(), ["20:30", "20:45", "21:00"])
        self.assertEqual([found["id"] for found in app.sheet()], [booking["id"]])
        expect(app.cancel(booking), 200, status="cancelled")
        app.book("19:00")
