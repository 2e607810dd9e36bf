from support import FRIDAY, declined, expect, open_venue

from testkit import BenchCase


class LateNights(BenchCase):
    def test_after_midnight(self):
        """R2.1, R2.7, R2.8, R2.9: the small hours belong to the evening before."""
        app = open_venue(self.bench.serve(), closes="03:00")
        booking = app.book("2030-01-12T00:30")
        app.look(booking, date=FRIDAY, free_until="2030-01-10T18:00:00Z")
        declined(app.call("PUT", f"days/{FRIDAY}", {"periods": []}), "has_bookings")
        expect(app.call("PUT", "days/2030-01-14", {"periods": []}), 200)
        declined(app.ask_for("2030-01-14T19:00"), "closed")
        expect(app.call("DELETE", "days/2030-01-14"), 200)
