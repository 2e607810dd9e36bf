from support import ask

from testkit import BenchCase


class Listings(BenchCase):
    def test_a_listing(self):
        """R6.1, R6.3, R6.5: totals become quantities per parent."""
        self.bench.write("old.csv", "Level;Item;Qty;Unit;Price\n0;DOOR;20;pcs;\n.1;ROPE;25;m;2,99\n")
        recipe, missing = ask(self.bench, "listing old.csv", "recipe DOOR", "listing missing.csv")
        self.assertEqual((recipe["lines"], missing["error"]), ({"ROPE": "1.25"}, "unreadable"))
