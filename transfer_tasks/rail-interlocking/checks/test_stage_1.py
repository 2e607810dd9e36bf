from support import BoxCase


class Locking(BoxCase):
    def test_set_refuse_and_cancel(self):
        """R1.5, R1.6, R1.11, R1.12: the throat goes to one route at a time."""
        box = self.open()
        box.set("in-main")
        self.assertEqual(box.attempt("shunt"), "conflict")
        self.assertEqual(box.sections("in-main"), ["throat", "neck", "main"])
        box.do("cancel", route="in-main")
        box.set("shunt")
        self.assertEqual(box.phases(), {"shunt": "waiting"})
