from support import Author, refusal

from testkit import BenchCase


class Links(BenchCase):
    def test_a_small_web(self):
        """R3.3, R3.5, R3.6, R3.7, R3.10: each question once."""
        ines = Author(self.bench)
        ines.plant(Home="{{Frost}} [[Oak]]", Frost="Cover up.", Ivy="[[Frost]]")
        self.assertEqual(ines.titles("/pages/Frost/backlinks"), ["Home", "Ivy"])
        self.assertEqual(ines.titles("/pages/Frost/affects"), ["Home"])
        self.assertEqual((ines.titles("/wanted"), ines.titles("/orphans")), (["oak"], ["Ivy"]))
        self.assertEqual(ines.text("Home", "rendered"), "Cover up. [[Oak]]")
        self.assertEqual(refusal(ines.look("/pages/Oak/rendered")), (404, "no_page"))
