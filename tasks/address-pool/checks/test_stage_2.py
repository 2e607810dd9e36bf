from support import T0, LabCase, set_clock


class Lifetimes(LabCase):
    def test_renew_then_run_out(self):
        """R2.1, R2.2, R2.3, R2.4: a lease lasts while it is renewed."""
        grant = self.poold.grant("TAKE pool=lab holder=a ttl=60", until=T0 + 60)
        set_clock(self.bench, 50)
        self.poold.ok(f"RENEW grant={grant} ttl=60", until=T0 + 110)
        set_clock(self.bench, 200)
        self.poold.no(f"RENEW grant={grant} ttl=60", "stale")

    def test_cooling(self):
        """R2.6, R2.7: a dropped address is passed over."""
        self.poold.ok("POOL name=edge net=10.1.0.0/24 cool=30")
        grant = self.poold.grant("TAKE pool=edge holder=a")
        self.poold.ok(f"DROP grant={grant}")
        self.poold.ok("WHO addr=10.1.0.1", state="cooling", until=T0 + 30)
        self.poold.ok("TAKE pool=edge holder=b", addr="10.1.0.2")
