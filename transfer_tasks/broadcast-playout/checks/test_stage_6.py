from support import DAY, Site, as_run, book, entry, gap, op, order, plan, refused, sell, station

from testkit import BenchCase


class Accounts(BenchCase):
    def test_a_missed_spot_is_made_good(self):
        """R6.1, R6.2, R6.5, R6.7, R6.11"""
        site = Site(self.bench)
        site.ask(
            *(station(), order("soap", 30), sell("soap", 2, 900), refused("conflict", sell("soap", 3, 900))),
            *(plan(gap("b", 100)), plan(gap("c", 100), day="2030-01-20")),
            *(book("s1", "soap", "b"), book("s2", "soap", "b")),
        )
        self.bench.clock.advance(days=3)
        site.ingest(as_run({DAY: [entry(0, "SOAP", 30)]}))
        account, bill, made = site.ask(
            op("account", order="soap"),
            op("invoice", id="i", order="soap"),
            op("makegood", id="m", order="soap"),
        )
        self.assertEqual((account["markets"]["network"]["owed"], bill["total"]), (1, 450))
        self.assertEqual([spot["break"] for spot in made["booked"]], ["c"])
