from support import BoxCase, guarded


class Swinging(BoxCase):
    def test_cover_is_found_before_the_point_goes(self):
        """R5.2, R5.9, R5.10: b must be over before a moves."""
        box = self.open(guarded(one=["aN|bR"], two=["aR"]))
        box.set("one")
        box.ticks()
        box.set("two")
        self.field.deaf = {"b"}
        box.ticks(2)
        self.assertEqual(self.field.at["a"], "N")
        self.field.deaf = set()
        box.ticks(12)
        self.assertEqual(box.phases(), {"one": "offered", "two": "offered"})
