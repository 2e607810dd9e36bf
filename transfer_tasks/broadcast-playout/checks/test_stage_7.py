from support import DAY, Site, item, op, plan, station

from testkit import BenchCase

# What LOGBOOK leaves after `new` and `add 0 P FILM 500`.
HEADER = b"LOGBOOK4000010000100001".ljust(92) + b"88\r\n"
FILM = b" 0000100000PFILM            31+04".ljust(92) + b"80\r\n"


class Bridge(BenchCase):
    def test_each_side_gets_the_others_item(self):
        """R7.1, R7.2, R7.3, R7.9"""
        site, file = Site(self.bench), self.bench.write("data/logbook/010830.LBK", HEADER + FILM)
        site.ask(station("America/New_York", "29.97"), plan(item("news", 900)))
        self.assertEqual(site.command("bridge", "2030-01-06").get("error"), "aired")
        site.command("bridge", DAY)
        (kept,) = site.ask(op("items", day=DAY))
        self.assertEqual(
            [(each["media"], each["frames"]) for each in kept["items"]], [("FILM", 500), ("NEWS", 900)]
        )
        self.assertIn(b"NEWS", file.read_bytes())
