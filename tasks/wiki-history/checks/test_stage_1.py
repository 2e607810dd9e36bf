from support import Author, good, refusal

from testkit import BenchCase


class Editions(BenchCase):
    def test_life_of_a_page(self):
        """R1.4, R1.5, R1.8, R1.9, R1.10, R1.11: create, edit, clash, delete and look back."""
        ines = Author(self.bench)
        good(ines.save("Moss", "damp\n"))
        good(ines.save("Moss", "wet\n"))
        self.assertEqual(refusal(ines.save("Moss", "dry\n", base=1)), (409, "conflict"))
        self.assertEqual(ines.history("Moss"), [(2, "ines", "Moss"), (1, "ines", "Moss")])
        good(ines.delete("Moss"))
        self.assertEqual(ines.titles("/pages"), [])
        self.assertEqual(ines.text("Moss", at=1), "damp\n")
