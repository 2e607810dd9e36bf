from support import Company

from testkit import BenchCase


class History(BenchCase):
    def test_the_past_and_a_second_page(self):
        """R5.1, R5.4, R5.7: Bob came later, and there are two files."""
        company = Company(self.bench)
        (ann, bob, *_), drive = company.staff, company.drive
        self.bench.clock.advance(hours=1)
        ann.share(drive, bob, "viewer")
        self.assertEqual(ann.people(drive, "2030-01-07T09:30:00Z"), {"ann": "manager"})
        _, second = ann.file("a", drive), ann.file("b", drive)
        cursor = ann.do(f"GET /items/{drive}/children?limit=1")["next"]
        self.assertEqual(
            ann.do(f"GET /items/{drive}/children?limit=1&cursor={cursor}")["items"][0]["id"], second
        )
        ann.cannot(400, f"GET /items/{drive}/children?limit=1&cursor=made-up")
