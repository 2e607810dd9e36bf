from support import fill, full_lab, op, read, reports_in, sealing

from testkit import BenchCase


class Collection(BenchCase):
    def test_a_taken_report_is_replaced(self):
        """R13.1, R13.3, R13.6, R13.7: the correction names the report that the hospital has."""
        self.bench.http_peer("signer", sealing)
        lab = full_lab(self.bench)
        lab.record(fill("a", "s1"), read("r", "a"))
        lab.run()
        self.bench.run("work")
        seal = reports_in(self.bench)["s1.json"]["seal"]
        (self.bench.files / "reports/s1.json").rename(self.bench.files / "filed")
        lab.measure(r=1)
        lab.expect(op("taken", samples=["s1"]), seals={"s1": seal})
        lab.expect(op("behind"), samples=["s1"])
        lab.refuse(op("taken"), "invalid")
        lab.run()
        self.bench.run("work")
        self.assertEqual(reports_in(self.bench)["s1.json"]["replaces"], seal)
