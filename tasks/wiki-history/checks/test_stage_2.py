from support import Author, good, refusal

from testkit import BenchCase


class Merging(BenchCase):
    def test_merge_and_batch(self):
        """R2.1, R2.2, R2.7, R2.8: distant changes merge, and a batch is refused."""
        ines = Author(self.bench)
        self.assertEqual(ines.plant(Moss="a\nb\nc\n", Ivy="x\n"), 1)
        good(ines.save("Moss", "A\nb\nc\n"))
        self.assertEqual(good(ines.save("Moss", "a\nb\nC\n", base=1))["text"], "A\nb\nC\n")
        self.assertEqual(refusal(ines.batch({"Oak": None})), (404, "no_page"))
