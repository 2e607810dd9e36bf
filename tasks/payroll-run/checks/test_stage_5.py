from support import ANA, W1, feed, shift

from testkit import BenchCase


class Audit(BenchCase):
    def test_before_a_correction(self):
        """R5.1, R5.2, R5.4, R5.5, R5.7: the first version can still be seen."""
        feed(
            self.bench,
            *ANA,
            (shift(1, "09:00-10:00", "s"), {"entry": 3}),
            shift(1, "09:00-11:00", "s"),
            (f"asof 3 week ana {W1}", {"gross": "60.00"}),
            ("preview", "no_runs"),
            ("shifts 10", {"shifts": [{"id": "s", "end": "2029-10-01T16:00Z"}], "more": None}),
            ("history s", {"versions": [{"entry": 3}, {"entry": 4}]}),
        )
