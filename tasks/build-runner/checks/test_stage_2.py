from support import SiteCase


class Branches(SiteCase):
    def test_plan_restore_and_prune(self):
        """R2.1, R2.4, R2.6: a deleted output comes back, and old results go."""
        self.site.build()
        (self.bench.files / "end").unlink()
        self.assertEqual(self.site.plan(), {"one": "fresh", "two": "restore"})
        self.site.build(one="fresh", two="restored")
        self.bench.clock.advance(days=9)
        self.assertEqual(self.site.prune(7), 2)
