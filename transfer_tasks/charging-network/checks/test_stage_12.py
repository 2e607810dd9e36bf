from support import SiteCase, fuse, gives, post, seconds


class Restore(SiteCase):
    def test_a_copy_is_put_back(self):
        """R12.1, R12.2, R12.4, R12.9, R12.11: no number is used twice."""
        site = self.open(fuse("grid", 100), post("a", fallback=0))
        site.plug(a=16)
        copy = site.take_copy()
        site.plug(a=32)
        lost = site.step()["a"]
        bills = [{"key": "jan", **site.do("bill", key="jan")}]
        lists = [{"charger": "a", **site.do("list", charger="a")}]
        site.put_back(copy)
        self.bench.clock.advance(seconds=60)
        self.assertEqual(site.refusal("restored", bills=7), "invalid")
        site.do("restored", bills=bills, lists=lists)
        command = site.step()["a"]
        self.assertGreater(command["seq"], lost["seq"])
        self.assertEqual(gives(command, seconds(self.bench)), 16)
        self.assertEqual(site.do("bill", key="feb")["number"], 2)
        self.assertEqual(site.do("list", charger="a")["version"], 2)
