import itertools

from support import DAY, DAY_FRAMES, FIRST, Site, item, listing, op, plan, refused, station, tc, timeline

from testkit import BenchCase


class Days(BenchCase):
    def test_labels(self):
        """R1.5, R1.7, R1.9, R1.11: the first minute is whole, and the second starts at ;02."""
        site = Site(self.bench)
        day, minute = site.ask(
            station("America/New_York", "29.97"),
            op("day", day=DAY),
            op("frame", day=DAY, tc="06:01:00;02"),
            refused("invalid", op("frame", day=DAY, tc="06:01:00;00")),
        )
        self.assertEqual(minute["frame"] - day["first"], 1800)
        self.assertEqual(site.ask(op("label", frame=day["first"]))[0]["tc"], "06:00:00;00")

    def test_a_hard_start_cuts_off_what_is_playing(self):
        """R1.12, R1.13, R1.14, R1.15, R1.16, R1.17"""
        items = [item("news", 100), item("film", 50, at=tc(75))]
        shown, kept = Site(self.bench).ask(
            station(), plan(*items), refused("aired", plan(day="2030-01-07")), listing(), op("items", day=DAY)
        )
        self.assertEqual(timeline(shown), [("news", 0, 75), ("film", 75, 50)])
        self.assertEqual((shown["events"][0]["start"], shown["black"]), (FIRST, DAY_FRAMES - 125))
        self.assertEqual(kept["items"], items)

    def test_a_kill_at_each_write(self):
        """R1.3: the old plan or the new one."""
        site, wire = Site(self.bench), self.bench.tripwire()
        site.ask(station(), plan(item("old", 9)))
        for point in itertools.count(1):
            wire.kill_at(point)
            site.desk([plan(item("a", 5), item("b", 5))], wire)
            self.assertIn(timeline(*site.ask(listing())), ([("old", 0, 9)], [("a", 0, 5), ("b", 5, 5)]))
            if not wire.tripped:
                break
