from support import BoxCase, guarded


class Guards(BoxCase):
    def test_both_options_are_taken(self):
        """R4.2, R4.12: one option may go, but not both."""
        box = self.open(guarded(one=["aN|bN"], two=["aR"], three=["bR"], four=["cR"]))
        box.set("one", "two", "four")
        self.assertEqual(box.attempt("three"), "conflict")
        self.assertCountEqual(box.do("blame", routes=["three"])["blame"], ["one", "two"])
