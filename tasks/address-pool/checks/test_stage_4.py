from support import T0, LabCase, set_clock


class Blocks(LabCase):
    def test_a_block_is_a_pool_while_it_lasts(self):
        """R4.1, R4.2, R4.4, R4.7: carve, take from the block, let it run out."""
        self.poold.ok("TAKE pool=lab holder=gateway")
        self.poold.ok("CARVE pool=lab name=blue bits=28 holder=k8s ttl=600", net="10.0.0.16/28")
        self.poold.ok("TAKE pool=blue holder=pod ttl=3600", addr="10.0.0.17", until=T0 + 600)
        set_clock(self.bench, 700)
        self.poold.no("COUNT pool=blue", "no-pool")

    def test_size_and_count(self):
        """R4.1, R4.10: a block is smaller than its pool."""
        self.poold.no("CARVE pool=lab name=blue bits=24 holder=k8s", "size")
        self.poold.ok("CARVE pool=lab name=blue bits=25 holder=k8s")
        self.poold.ok("COUNT pool=lab", carved=127, free=127)
