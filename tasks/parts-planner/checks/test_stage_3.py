from support import ask, pick, table

from testkit import BenchCase


class Editions(BenchCase):
    def test_order_and_revert(self):
        """R3.1, R3.2, R3.4, R3.7, R3.8: an order is one edition, and can be taken back."""
        self.bench.write("first.txt", "part PIN ea\nprice PIN 1\n")
        questions = "book limit=5", "cost PIN edition=2", "cost PIN edition=9"
        book, *costs = ask(self.bench, "order first.txt; price PIN 2; revert 2", *questions)
        self.assertEqual(table(book["parts"], "code", "cents"), [("PIN", 100)])
        self.assertEqual(pick("cents", costs), [200, "unknown_edition"])
