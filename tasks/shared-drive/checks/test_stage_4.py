from support import Company

from testkit import BenchCase


class Deadlines(BenchCase):
    def test_a_grant_and_a_link_run_out(self):
        """R4.1, R4.2, R4.5, R4.7, R4.8: both are over two days later."""
        company = Company(self.bench)
        (ann, bob, *_), drive = company.staff, company.drive
        ann.do("PUT /me/zone", {"zone": "Asia/Tokyo"})
        ann.share(drive, bob, "viewer", until="2030-01-08")
        secret = ann.link(drive, "PT2H")["secret"]
        self.assertEqual(company.outsider.do(f"GET /links/{secret}")["name"], "Projects")
        self.bench.clock.advance(days=2)
        self.assertIsNone(bob.role(drive))
        company.outsider.cannot(410, f"GET /links/{secret}")
