from support import fill, full_lab, read, reports_in, sealing

from testkit import BenchCase


class Reports(BenchCase):
    def test_a_report_comes_and_goes(self):
        """R8.1, R8.2, R8.3, R8.4, R8.9: it needs the signer, and goes when the call changes."""
        lab = full_lab(self.bench)
        lab.record(fill("a", "s1"), read("r", "a"))
        lab.run()
        self.assertEqual(self.bench.run("work").json()["failed"], ["s1"])
        self.bench.http_peer("signer", sealing)
        self.assertEqual(self.bench.run("work").json()["published"], ["s1"])
        self.assertEqual(reports_in(self.bench)["s1.json"]["calls"], {"flu": "pending"})
        lab.measure(r=1)
        lab.run()
        self.assertEqual(reports_in(self.bench), {})

    def test_a_killed_worker_is_made_good(self):
        """R8.5, R8.8: a kill at each of a worker's first file operations."""
        self.bench.http_peer("signer", sealing)
        lab, wire = full_lab(self.bench), self.bench.tripwire()
        for point in (1, 2, 3):
            lab.record(fill("abc"[point - 1], f"s{point}"), read(f"r{point}", "abc"[point - 1]))
            lab.run()
            wire.kill_at(point, "file")
            self.bench.run("work", tripwire=wire)
            self.bench.clock.advance(days=1)
            self.bench.run("work")
            self.assertEqual(len(reports_in(self.bench)), point)
