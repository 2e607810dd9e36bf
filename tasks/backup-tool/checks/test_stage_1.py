from support import contents, do, errors, fill, names

from testkit import BenchCase


class Snapshots(BenchCase):
    def test_save_list_and_restore(self):
        """R1.3, R1.8, R1.9: a folder goes in and comes back."""
        files = fill(self.bench, "site", {"index.html": b"hello", "css/a.css": b"b{}"})
        saved, listing, _ = do(self.bench, "save web site", "list", "restore web@1 back")
        self.assertEqual((saved["snapshot"], saved["files"], saved["bytes"]), ("web@1", 2, 8))
        self.assertEqual(names(listing), ["web@1"])
        self.assertEqual(contents(self.bench, "back"), files)

    def test_refusals(self):
        """R1.1, R1.2, R1.3, R1.8: each command of a chain gets its answer."""
        got = errors(self.bench, "dance", "save web nowhere", "restore web@1 back")
        self.assertEqual(got, ["usage", "no-folder", "no-snapshot"])
