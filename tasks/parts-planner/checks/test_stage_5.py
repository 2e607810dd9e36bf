from support import ask

from testkit import BenchCase


class MonthEnd(BenchCase):
    def test_first_month(self):
        """R5.1, R5.2, R5.5: December can be closed in January."""
        setup = "part PIN ea; price PIN 2 from=2029-12-01; stock PIN 3 from=2029-12-01"
        value, december, january = ask(self.bench, setup, "value", "close 2029-12", "close 2030-01")
        self.assertEqual((value["parts"], december["total"]["volume"]), ({"PIN": 600}, 600))
        self.assertEqual(january["error"], "too_early")
