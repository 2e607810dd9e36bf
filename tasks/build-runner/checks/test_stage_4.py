from support import SiteCase, gate, join, statuses


class AtOnce(SiteCase):
    def test_two_places(self):
        """R4.1, R4.2: two commands are under way together."""
        self.site.define({name: join("src", name, gate(name)) for name in "ab"})
        build = self.bench.start("build", "-j", 2)
        self.site.await_log(build, "a", "b")
        self.site.open("a", "b")
        self.assertEqual(statuses(build.wait()), {"a": "ran", "b": "ran"})
