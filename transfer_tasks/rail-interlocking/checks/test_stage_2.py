import contextlib
import random

from support import BoxCase


class Orders(BoxCase):
    def test_points_and_then_the_signal(self):
        """R2.2, R2.7, R2.10, R2.11, R2.15, R2.16: a route is offered, and taken back."""
        box = self.open()
        box.set("in-bay")
        box.ticks(2)
        self.assertEqual((self.field.at["p1"], self.field.at["s1"]), ("R", "in-bay"))
        box.do("cancel", route="in-bay")
        self.assertEqual(box.phases(), {"in-bay": "cancelling"})
        box.ticks(2)
        self.assertEqual(box.phases(), {})
        self.field.gateway.close()
        self.assertEqual(box.word("tick"), "no_field")

    def test_a_short_history_with_kills(self):
        """R2.6, R2.18: after two kills, old orders turn up in any order and change nothing."""
        box, wire = self.open(), self.bench.tripwire()
        box.set("in-bay")
        self.field.deaf = {"p1"}
        for number in (1, 2):
            box.reboot(wire)
            box.phases()
            wire.kill_at(number)
            with contextlib.suppress(OSError):
                box.ask("tick")
            wire.disarm()
        box.reboot()
        box.do("cancel", route="in-bay")
        box.set("in-main")
        self.field.deaf = set()
        box.ticks(3)
        for order in random.Random(2).sample(self.field.bus, len(self.field.bus)):
            self.field.deliver(order)
        self.assertEqual((self.field.at["p1"], self.field.at["s1"]), ("N", "in-main"))
