from support import imported, located, run_import, sides

from testkit import BenchCase


class OldApp(BenchCase):
    def test_one_row(self):
        """R5.1, R5.4, R5.6, R5.7: a row becomes a spend."""
        report = imported(
            self.bench, "Date;Description;Currency;Old Tom;Ben\n3.3.2030;Beer;EUR;4,50;-4,50\n", 1
        )
        self.assertEqual(sides(report["entries"]["old-1"]), "old_tom 4.50 / ben 4.50")

    def test_a_row_that_is_far_out(self):
        """R5.8: it is refused."""
        result = run_import(self.bench, "Date,Description,Currency,Ana,Ben\n2030-03-03,Beer,EUR,9,-4\n")
        self.assertEqual(located(result), [(2, 1, "split")])
