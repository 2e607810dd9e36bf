from support import Relay, denial

from testkit import BenchCase


class Streams(BenchCase):
    def test_two_before_one(self):
        """R3.3, R3.5, R3.8: an event waits for its turn."""
        relay = Relay(self.bench)
        acme = relay.receiver()
        relay.numbered(2)
        self.assertEqual(relay.stream(), (1, [2]))
        relay.numbered(1)
        self.assertEqual(denial(relay.offer("other", stream="s", seq=1)), "409 mismatch")
        self.assertEqual((relay.pump(), acme.got), (2, ["s1", "s2"]))
