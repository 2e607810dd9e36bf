from support import Relay, denial, expect

from testkit import BenchCase


class Retries(BenchCase):
    def test_death_and_replay(self):
        """R2.1, R2.2, R2.8: a failure, a rejection and a replay."""
        relay = Relay(self.bench)
        acme, event = relay.receiver(500, 400), relay.publish(1)
        self.assertEqual((relay.pump(), relay.pump(10), relay.states(acme)), (1, 1, ["dead 2"]))
        expect(200, relay.replay(acme, event))
        self.assertEqual(denial(relay.replay(acme, event)), "409 not_dead")
