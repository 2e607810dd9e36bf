from support import Author, good, record, refusal

from testkit import BenchCase


class OldWiki(BenchCase):
    def test_import(self):
        """R5.3, R5.4, R5.7: two saves and a redirect."""
        ines = Author(self.bench)
        records = (
            record("Moss", 20, "new"),
            record("Moss", 10, "old"),
            record("Bryum", 5, "#REDIRECT [[Moss]]"),
        )
        self.assertEqual(good(ines.bring(*records))["edition"], 3)
        self.assertEqual(ines.text("Bryum"), "new")
        self.assertEqual(refusal(ines.bring(*records)), (409, "exists"))
