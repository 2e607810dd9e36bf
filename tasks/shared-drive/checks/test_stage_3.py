from support import Company

from testkit import BenchCase


class Leavers(BenchCase):
    def test_a_grant_falls_with_its_giver(self):
        """R3.1, R3.5, R3.6, R3.7: Cy was Bob's guest."""
        company = Company(self.bench)
        (ann, bob, cy, _), drive = company.staff, company.drive
        ann.share(drive, bob, "manager")
        bob.share(drive, cy, "viewer")
        ann.unshare(drive, bob)
        self.assertIsNone(cy.role(drive))
        self.assertEqual(
            [grant["active"] for grant in ann.do(f"GET /items/{drive}/grants")["grants"]], [False]
        )
        folder = ann.folder("old", drive)
        ann.patch(folder, name="new", sealed=True)
        ann.patch(folder, 409, parent=folder)
