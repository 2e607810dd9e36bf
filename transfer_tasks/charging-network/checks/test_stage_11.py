from support import SiteCase, fuse, post


class Rush(SiteCase):
    def test_the_sign_points_past_a_thin_cable(self):
        """R11.4, R11.5: the share that is promised is the one that is given."""
        site = self.open(fuse("grid", 41), fuse("thin", 10, "grid"))
        site.install(post("a", "thin", fallback=0), post("b", fallback=0), post("c", fallback=0))
        site.plug(c=32)
        self.assertEqual(site.read("guide", "charger", "share", amps=32), ("b", 20))
        self.assertEqual(site.read("guide", "charger", "share", amps=32, circuit="thin"), ("a", 10))
        site.plug(b=32, a=6)
        self.assertEqual(site.read("guide", "charger", "share", amps=32), (None, 0))
        self.assertEqual(site.refusal("guide", amps=5), "invalid")
