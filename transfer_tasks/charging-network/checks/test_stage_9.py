from support import SiteCase, fuse, post


class Airport(SiteCase):
    def test_arrivals_on_a_roomy_site(self):
        """R9.1, R9.4: one shape of site, briefly."""
        used = []
        for bays in (8, 800):
            posts = [post(f"p{n}", fallback=0) for n in range(bays)]
            site = self.open(fuse("grid", 10**6), *posts, folder=f"site{bays}")
            site.plug(**{f"p{n}": 16 for n in range(bays)})
            site.shares()
            start = site.daemon.cpu_seconds
            for turn in range(40):
                site.plug(p0=6 + turn % 20)
                self.assertEqual(site.shares("p0"), {"p0": 6 + turn % 20})
            used.append(site.daemon.cpu_seconds - start)
        self.assertLessEqual(used[1], 3 * used[0] + 0.25)
