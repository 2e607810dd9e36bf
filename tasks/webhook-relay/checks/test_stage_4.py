from support import Relay

from testkit import BenchCase


class MoreServers(BenchCase):
    def test_a_lease(self):
        """R4.1, R4.2: a second pump leaves a slow attempt alone."""
        relay = Relay(self.bench)
        acme = relay.receiver()
        relay.publish(1)
        finish = relay.stall(acme, 200)
        self.assertEqual((relay.pump(), relay.states(acme)), (0, ["sending 1"]))
        finish()
