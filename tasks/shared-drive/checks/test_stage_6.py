from support import Company

from testkit import BenchCase


class OldDirectory(BenchCase):
    def test_a_small_file(self):
        """R6.1, R6.3, R6.5, R6.6: Zed does not work here."""
        admin = Company(self.bench).admin
        self.assertEqual(
            admin.do("PUT /directory", "uk: @london\nlondon: ann, zed\n")["skipped"], ["user:zed"]
        )
        self.assertEqual(admin.do("GET /groups/uk")["users"], ["ann"])
        admin.cannot(400, "PUT /directory", "no colon here\n")
