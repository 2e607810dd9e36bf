from support import SiteCase, fuse, post


class Cards(SiteCase):
    def test_a_card_is_used_and_then_revoked(self):
        """R7.3, R7.5, R7.8, R7.9, R7.10, R7.11: its money is free once the charger has said so."""
        site = self.open(fuse("grid", 32), post("a"))
        site.do("credit", account="acme", wh=500)
        site.do("permit", card="ida", account="acme", charger="a", wh=200)
        self.assertEqual(site.read("list", "version", "caps", charger="a"), (1, {"ida": 200}))
        site.do("revoke", card="ida")
        self.assertEqual(site.read("list", "version", "caps", charger="a"), (2, {"ida": 0}))
        self.assertEqual(site.read("card", "revoked", "open_at", card="ida"), (True, ["a"]))
        site.do("report", charger="a", number=1, version=2, drawn={"ida": 70})
        self.assertEqual(site.read("exposure", "reported", "exposure", account="acme"), (70, 70))
        self.assertEqual(site.refusal("report", charger="a", number=2, version=3, drawn={}), "unknown")
