from support import Company

from testkit import BenchCase


class Sharing(BenchCase):
    def test_share_a_file(self):
        """R1.2, R1.3, R1.5, R1.7, R1.9, R1.10, R1.11, R1.12: Bob may read, and Ann may do the rest."""
        company = Company(self.bench)
        ann, bob, *_ = company.staff
        plan = ann.file("plan", company.drive, "draft")
        self.assertIsNone(bob.role(plan))
        ann.share(company.drive, bob, "viewer")
        ann.do(f"PUT /items/{plan}/content", {"content": "final"})
        self.assertEqual(bob.do(f"GET /items/{plan}")["content"], "final")
        bob.cannot(403, f"DELETE /items/{plan}")
        ann.do(f"DELETE /items/{plan}")
        bob.token = bob.do("POST /users/bob/token")["token"]
        self.assertEqual(bob.names(company.drive), [])
