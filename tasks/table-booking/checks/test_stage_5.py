from support import declined, expect, open_venue

from testkit import BenchCase


class WaitingList(BenchCase):
    def test_a_cancellation_becomes_an_offer(self):
        """R5.1, R5.2, R5.4, R5.5, R5.6: the first in line gets the table."""
        app = open_venue(self.bench.serve())
        booking = app.book("19:00")
        first, second = app.queue("19:00"), app.queue("19:30")
        app.cancel(booking)
        app.poll(first, "offered", expires_at="2030-01-07T10:00:00Z")
        declined(app.reply(second, "accept"), "no_offer")
        expect(app.reply(first, "accept"), 201, tables=["a"])
        expect(app.reply(second, "leave"), 200, status="left")
