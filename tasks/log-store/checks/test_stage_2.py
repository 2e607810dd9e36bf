from support import append_step, includes, mark_step, start

from testkit import BenchCase


class Consumers(BenchCase):
    def test_a_consumer_at_work(self):
        """R2.1, R2.2, R2.3, R2.4, R2.5, R2.6: marks, alone and with an append."""
        reel = start(self.bench, "orders", "invoices")
        reel.append("orders", b"o1", b"o2", b"o3")
        reel.ok("mark", log="orders", group="billing", offset=1)
        done = reel.atomic(append_step("invoices", b"i2"), mark_step("orders", "billing", 2, was=1))
        includes(done, ok=True)
        self.assertEqual(reel.read("orders", group="billing"), [(2, None, b"o3")])
        self.assertEqual(reel.marks("orders"), {"billing": (2, 1)})
        reel.refused("conflict", "mark", log="orders", group="billing", was=1, offset=3)
        reel.ok("forget", log="orders", group="billing")
