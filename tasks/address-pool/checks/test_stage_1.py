from support import LabCase, Poold


class Pools(LabCase):
    def test_take_look_and_drop(self):
        """R1.6, R1.10, R1.11, R1.12: the life of one lease."""
        grant = self.poold.grant("TAKE pool=lab holder=db-1", addr="10.0.0.1")
        self.poold.ok("WHO addr=10.0.0.1", state="held", holder="db-1", grant=grant)
        self.poold.ok("COUNT pool=lab", held=1, free=253)
        self.poold.ok(f"DROP grant={grant}")
        self.poold.ok("WHO addr=10.0.0.1", state="free", pool="lab")

    def test_refusals(self):
        """R1.2, R1.4, R1.9: bad lines, clashing pools and busy addresses."""
        self.poold.no("TAKE pool=lab", "syntax")
        self.poold.no("POOL name=half net=10.0.0.128/25", "overlap")
        self.poold.ok("TAKE pool=lab holder=a want=10.0.0.7", addr="10.0.0.7")
        self.poold.no("TAKE pool=lab holder=b want=10.0.0.7", "busy")

    def test_restart(self):
        """R1.7, R1.13: a holder finds its lease after a restart."""
        grant = self.poold.grant("TAKE pool=lab holder=a")
        self.poold.process.kill()
        Poold(self.bench).ok("TAKE pool=lab holder=a", addr="10.0.0.1", grant=grant)
