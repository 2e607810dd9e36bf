from support import Author, good, refusal

from testkit import BenchCase


class Renames(BenchCase):
    def test_rename(self):
        """R4.1, R4.3, R4.6: the old title and the links follow the page."""
        ines = Author(self.bench)
        ines.plant(Aster="blue", Bed="[[Aster|daisies]]")
        self.assertEqual(refusal(ines.rename("Aster", "Bed")), (409, "exists"))
        good(ines.rename("Aster", "Eurybia"))
        self.assertEqual(ines.get("/pages/Aster")["title"], "Eurybia")
        self.assertEqual(ines.text("Bed"), "[[Eurybia|daisies]]")
