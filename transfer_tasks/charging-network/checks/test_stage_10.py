from support import SiteCase, fuse, post


class Pool(SiteCase):
    def test_a_new_controller_borrows(self):
        """R10.1, R10.4, R10.6, R10.7, R10.13: the empty side lends to the busy one."""
        main = self.open(fuse("grid", 32), fuse("park", 32, "grid"), post("a", "park", fallback=0))
        north = self.open(folder="north")
        north.do("adopt", parcel=main.do("split", name="north", circuit="park", limit=10)["parcel"])
        north.plug(a=32)
        pool = {"main": main, "north": north}
        for _ in range(30):
            for site, reply in [(site, site.do("step")) for site in pool.values()]:
                site.ack(reply["commands"])
                for letter in reply["mail"]:
                    pool[letter["to"]].do("mail", body=letter["body"])
        self.assertEqual(north.shares(), {"a": 32})
        self.assertEqual(main.refusal("rate", id="grid", limit=50), "conflict")
