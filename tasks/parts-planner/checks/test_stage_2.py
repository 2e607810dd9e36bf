from support import ask, parts, table

from testkit import BenchCase


class Dates(BenchCase):
    def test_a_price_rise(self):
        """R2.1, R2.4, R2.6, R2.7: a line and a price have dates."""
        setup = parts("DOOR PIN") + "use DOOR PIN 2; price PIN 1; price PIN 3 from=2030-03-01"
        questions = (
            "cost DOOR on=2030-03-01",
            "history DOOR PIN",
            "trend DOOR from=2030-02-01 until=2030-04-01",
        )
        cost, history, trend, bad = ask(self.bench, setup, *questions, "cost DOOR on=2030-02-30")
        self.assertEqual((cost["cents"], bad["error"]), (600, "usage"))
        self.assertEqual(table(history["spans"], "from", "until", "qty"), [("2030-01-07", None, "2")])
        self.assertEqual(table(trend["spans"], "from", "cents"), [("2030-02-01", 200), ("2030-03-01", 600)])
