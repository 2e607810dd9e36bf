from support import DAY, Site, item, listing, op, optout, plan, refused, region, station, timeline

from testkit import BenchCase


class Regions(BenchCase):
    def test_an_opt_out_follows_its_anchor(self):
        """R4.1, R4.2, R4.4, R4.6, R4.10, R4.11, R4.12"""
        away, back = Site(self.bench).ask(
            *(station(), region("north"), plan(item("a", 10), item("b", 20))),
            optout("x", "north", "b", "b", item("local", 20, cuts=[[1, 99]])),
            *(plan(item("a", 15), item("b", 30)), refused("in_use", plan(item("a", 15)))),
            *(listing(region="north"), op("optin", day=DAY, id="x"), listing(region="north")),
        )
        self.assertEqual(timeline(away), [("a", 0, 15), ("local", 15, 30)])
        self.assertEqual(timeline(back), [("a", 0, 15), ("b", 15, 30)])
