from support import SiteCase


class Steps(SiteCase):
    def test_build_twice(self):
        """R1.6, R1.8, R1.10: the second time there is nothing to do."""
        self.site.build(one="ran", two="ran")
        self.assertEqual(self.site["end"], "A")
        self.site.build("two", one="fresh", two="fresh")

    def test_unknown_step(self):
        """R1.1, R1.6: a refusal."""
        self.assertEqual(self.site.refusal("build", "three")["error"], "no-step")
