from support import NEXT, Site, item, listing, move, optout, plan, refused, region, station, timeline

from testkit import BenchCase


class Affiliates(BenchCase):
    def test_a_district_changes_hands(self):
        """R9.1, R9.2, R9.4"""
        (shown,) = Site(self.bench).ask(
            *(station(), region("north"), region("dale"), plan(item("news", 10), day=NEXT)),
            *(optout("n", "north", "news", "news", item("local", 10), day=NEXT), move("dale", "north")),
            *(refused("invalid", move("north", "dale")), listing(NEXT, region="dale")),
        )
        self.assertEqual([event[0] for event in timeline(shown)], ["local"])
