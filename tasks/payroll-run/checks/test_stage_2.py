from support import ANA, W1, feed, minutes, shift, week

from testkit import BenchCase


class Agreement(BenchCase):
    def test_overtime_and_a_holiday(self):
        """R2.1, R2.2, R2.4, R2.6, R2.8: a long day, and an hour on a holiday."""
        feed(
            self.bench,
            *ANA,
            shift(1, "08:00-17:30"),
            shift(2, "09:00-10:00"),
            "holiday 2029-10-02",
            ("holiday tomorrow", "malformed"),
            week(W1, lines=minutes(480, 60, 60), departments={"ward": "690.00"}),
        )
