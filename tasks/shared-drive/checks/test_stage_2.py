from support import Company

from testkit import BenchCase


class Groups(BenchCase):
    def test_a_group_in_a_group(self):
        """R2.1, R2.3, R2.4, R2.5, R2.6, R2.7, R2.8: Bob is in through London."""
        company = Company(self.bench)
        (ann, bob, *_), admin = company.staff, company.admin
        company.group("london", bob)
        company.group("uk", "london")
        ann.share(company.drive, "uk", "editor")
        self.assertEqual(ann.people(company.drive), {"ann": "manager", "bob": "editor"})
        self.assertEqual(admin.do("GET /groups/uk")["users"], ["bob"])
        self.assertEqual(admin.do("GET /users/bob/groups/uk")["path"], ["london", "uk"])
        admin.do("DELETE /groups/uk")
        admin.do("POST /users/bob/suspend")
        bob.cannot(401, "GET /me")
