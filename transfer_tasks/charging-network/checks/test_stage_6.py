from support import SiteCase, fuse, post, price, sample, stay


class Bills(SiteCase):
    def test_a_correction_goes_on_the_next_bill(self):
        """R6.1, R6.2, R6.3, R6.8: a lower price is refunded."""
        site = self.open(fuse("grid", 32), post("a"))
        site.do("record", samples=[sample(0, 0), sample(9, 1000)], sessions=[stay("s1", 0, 9)])
        site.do("record", prices=[price(0, 30)])
        first = site.do("bill", key="jan")
        site.do("record", prices=[price(0, 25, revision=2)])
        self.assertEqual(site.do("bill", key="jan"), first)
        self.assertEqual(site.do("bill", key="feb")["invoices"]["ida"]["cents"], -5)
        self.assertEqual(site.read("billed", "wh", "cents", card="ida"), (1000, 25))
        self.assertEqual(site.refusal("bill"), "invalid")
