from support import DAY, FIRST, Site, as_run, entry, item, op, plan, station

from testkit import BenchCase


class AsRun(BenchCase):
    def test_a_log_is_compared(self):
        """R5.7, R5.8, R5.12, R5.15"""
        site = Site(self.bench)
        site.ask(station(), plan(item("a", 100), item("b", 100)))
        self.bench.clock.advance(days=3)
        self.assertEqual(site.ingest(as_run({DAY: ["rubbish"]}))["line"], 3)
        log = as_run({DAY: [entry(0, "A", 40), entry(40, "A", 60, cue=40), entry(100, "SLATE", 100)]})
        self.assertEqual(site.ingest(log)["taken"], [DAY])
        (report,) = site.ask(op("compare", day=DAY))
        self.assertEqual(
            ([event["played"] for event in report["events"]], report["extra"]), ([FIRST, None], 1)
        )
