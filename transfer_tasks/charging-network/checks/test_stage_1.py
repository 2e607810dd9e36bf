from support import SiteCase, fuse, post


class Site(SiteCase):
    def test_cars_come_and_go(self):
        """R1.3, R1.6, R1.10, R1.12, R1.15, R1.16: two cars share a fuse, and then one has it."""
        site = self.open(fuse("grid", 40), fuse("basement", 20, "grid"), post("a", "basement"), post("b"))
        site.plug(a=32, b=16)
        self.assertEqual(site.shares(), {"a": 20, "b": 16})
        site.unplug("a")
        self.assertEqual(site.shares("a", "b"), {"a": 0, "b": 16})
        self.assertEqual(site.refusal("unplug", chargers=["z"]), "unknown")
