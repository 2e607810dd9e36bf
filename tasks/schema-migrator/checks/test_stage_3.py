from support import Site

from testkit import BenchCase


class SeveralHosts(BenchCase):
    def test_a_finished_run_holds_nothing(self):
        """R3.1, R3.8: there is nothing to unlock afterwards."""
        site = Site(self.bench).simple(1)
        site.run("up --host web-1 --ttl 30", applied=[1])
        site.run("unlock --host web-1", "not_holder")
