from support import LabCase, Poold


class Failover(LabCase):
    def test_repeat_at_another_daemon(self):
        """R3.1, R3.3, R3.4, R3.6: a tagged DROP can be repeated until it is forgotten."""
        grant = self.poold.grant("TAKE pool=lab holder=a")
        line = f"DROP grant={grant} by=host-1 seq=1"
        self.poold.ok(line)
        Poold(self.bench).ok(line)
        self.poold.no("TAKE pool=lab holder=a by=host-1 seq=1", "mismatch")
        self.poold.ok("FORGET by=host-1 upto=1")
        self.poold.no(line, "forgotten")

    def test_pass(self):
        """R3.9: the old grant is stale after a PASS."""
        grant = self.poold.grant("TAKE pool=lab holder=primary")
        self.poold.ok(f"PASS grant={grant} to=standby", addr="10.0.0.1")
        self.poold.no(f"DROP grant={grant}", "stale")
