from support import SiteCase, fuse, post


class Phases(SiteCase):
    def test_each_phase_has_its_own_fuse(self):
        """R2.1, R2.2, R2.3, R2.6: cars on different phases do not compete."""
        site = self.open(fuse("grid", [32, 20, 32]), post("a", phases=[2]), post("b", phases=[3, 1]))
        site.plug(a=32, b=30)
        self.assertEqual(site.read("circuit", "limit", "load", id="grid"), ([32, 20, 32], [30, 20, 30]))
        self.assertEqual(site.refusal("install", chargers=[post("c", phases=[4])]), "invalid")
