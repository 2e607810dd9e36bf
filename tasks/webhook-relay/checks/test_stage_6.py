from support import COLUMNS, Relay, denial

from testkit import BenchCase


class OldSender(BenchCase):
    def test_a_short_log(self):
        """R6.1, R6.3, R6.4: one unsent event, and a file without columns."""
        relay = Relay(self.bench)
        acme = relay.receiver()
        self.assertEqual(denial(relay.call(f"POST {acme.path}/backlog", "a,b\n")), "422 bad_input")
        self.assertEqual(relay.backlog(acme, COLUMNS + "2029-01-01T00:00:00Z,r1,t,new,5\n"), (1, 0, 0))
        self.assertEqual((relay.pump(), acme.got), (1, [5]))
