from support import LabCase


class OldServers(LabCase):
    def test_adopt(self):
        """R5.1, R5.3, R5.4, R5.9: a binding becomes a lease."""
        self.bench.write("j", "2030-01-07T08:00:00Z BIND 10.0.0.020 AA-BB-CC-00-11-22 infinite\nnoise\n")
        self.poold.ok("ADOPT file=j", adopted=1, bad=1, clash=0)
        self.poold.ok("WHO addr=10.0.0.20", holder="aa:bb:cc:00:11:22", until="never")

    def test_missing_file(self):
        """R5.1: there is no such journal."""
        self.poold.no("ADOPT file=nowhere", "no-file")
