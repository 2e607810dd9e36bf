from support import ANA, W1, W2, back, feed, run, shift

from testkit import BenchCase


class Runs(BenchCase):
    def test_a_late_timesheet(self):
        """R3.1, R3.2, R3.4, R3.6, R3.9: it is paid with the next week."""
        feed(
            self.bench,
            *ANA,
            shift(1, "09:00-10:00"),
            run(W1, worker="ana", earned="60.00", back=[]),
            (f"run {W1}", "out_of_order"),
            shift(2, "09:00-09:30"),
            run(W2, earned="0.00", back=back((W1, "30.00")), pay="30.00"),
            (f"slip ana {W1}", {"pay": "60.00"}),
        )
