from support import Relay, denial, signature

from testkit import BenchCase


class Deliveries(BenchCase):
    def test_one_signed_delivery(self):
        """R1.1, R1.5, R1.7, R1.8, R1.10: from publishing to the receiver."""
        relay = Relay(self.bench)
        acme = relay.receiver()
        relay.publish({"n": 7})
        self.assertEqual(denial(relay.offer(1, key="wrong")), "401 bad_key")
        self.assertEqual((relay.pump(), acme.got, relay.states(acme)), (1, [{"n": 7}], ["delivered 1"]))
        self.assertEqual(
            acme.requests[0].headers["relay-signature"], signature(acme.requests[0], acme.secret)
        )
