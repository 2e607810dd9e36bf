from support import SiteCase, fuse, post, price, sample, stay


class Meters(SiteCase):
    def test_a_session_across_a_change_of_price(self):
        """R5.2, R5.9, R5.11, R5.12: the example, with the later sample first."""
        site = self.open(fuse("grid", 32), post("a"))
        site.do("record", samples=[sample(1600, 1500)], sessions=[stay("s1", 1100, 1500)])
        site.do("record", samples=[sample(1000, 500)], prices=[price(0, 30), price(1400, 50)])
        self.assertEqual(site.read("session", "card", "wh", "value", id="s1"), ("ida", 1000, 35000))
        self.assertEqual(site.read("energy", "metered", "loose", charger="a"), (1000, 0))
        self.assertEqual(site.refusal("record", samples=[sample(1000, 501)]), "conflict")
