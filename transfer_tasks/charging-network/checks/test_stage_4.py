from support import SiteCase, fuse, post, seconds


class Derating(SiteCase):
    def test_the_landlord_is_told_when(self):
        """R4.1, R4.2, R4.4, R4.5: safe at once after the ack, and later without it."""
        site = self.open(fuse("grid", 32), post("a", fallback=8, hold=200))
        site.plug(a=32)
        site.ack(site.step().values())
        site.do("rate", id="grid", limit=20)
        self.assertGreaterEqual(site.do("circuit", id="grid")["safe_from"], seconds(self.bench) + 60)
        for _ in range(4):
            site.ack(site.step().values())
        self.assertEqual(site.do("circuit", id="grid")["safe_from"], seconds(self.bench))
        self.assertEqual(site.refusal("rate", id="grid", limit=7), "overload")
