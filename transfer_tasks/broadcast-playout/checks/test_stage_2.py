from support import Site, item, listing, plan, refused, station, tc, timeline

from testkit import BenchCase


class Elastic(BenchCase):
    def test_one_change_fills_the_run(self):
        """R2.1, R2.5, R2.6, R2.10"""
        (shown,) = Site(self.bench).ask(
            station(),
            plan(item("a", 60, cuts=[55]), item("b", 60, cuts=[[30, 50]]), item("c", 9, at=tc(100))),
            refused("unfit", plan(item("a", 60), item("b", 60, latest=tc(59)))),
            listing(),
        )
        self.assertEqual(timeline(shown), [("a", 0, 60), ("b", 60, 40), ("c", 100, 9)])
