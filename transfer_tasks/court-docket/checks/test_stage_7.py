from support import OfficeCase, entry, seal


class Mirror(OfficeCase):
    def test_the_library_forgets(self):
        """R7.3, R7.4, R7.7: a page comes, and goes when it is sealed."""
        office = self.open(entry("informer"), as_peer="office")
        site = self.bench.data / "site"
        self.assertEqual(self.bench.run("mirror").code, 0)
        self.assertEqual({page.name for page in site.iterdir()}, {"cv.json", "cv:informer.json"})
        office.enter(seal("order", "informer"))
        self.assertEqual(self.bench.run("mirror").code, 0)
        self.assertEqual({page.name for page in site.iterdir()}, {"cv.json"})
