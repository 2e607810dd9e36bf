from support import ANA, W1, feed, shift, week

from testkit import BenchCase


class Timesheets(BenchCase):
    def test_a_week(self):
        """R1.4, R1.5, R1.6, R1.7, R1.8, R1.10: two shifts, of which one is voided."""
        feed(
            self.bench,
            *ANA,
            shift(1, "09:00-13:30"),
            (shift(1, "13:00-14:00"), "overlap"),
            shift(2, "09:00-10:00", "mistake"),
            "void mistake",
            week(W1, minutes=270, gross="270.00"),
        )
