from support import BoxCase


class Running(BoxCase):
    def test_a_train_goes_through(self):
        """R3.1, R3.6, R3.8, R3.9: track is given up behind it."""
        box = self.open()
        box.set("in-main")
        box.ticks()
        self.field.occupied = {"throat"}
        box.ticks(2)
        self.assertEqual(box.attempt("shunt"), "conflict")
        self.field.occupied = {"neck"}
        box.ticks()
        self.assertEqual(box.sections("in-main"), ["neck", "main"])
        self.field.occupied = {"main"}
        box.ticks()
        self.assertEqual(box.phases(), {})
