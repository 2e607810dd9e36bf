from support import Relay, denial, expect

from testkit import BenchCase


class Keys(BenchCase):
    def test_mint_revoke_and_rotate(self):
        """R5.1, R5.5, R5.7: a reading key, and a new secret."""
        relay = Relay(self.bench)
        acme, reader = relay.receiver(), relay.mint("read")
        self.assertEqual(denial(relay.offer(1, key=reader["key"])), "403 not_allowed")
        expect(200, relay.call(f"DELETE /keys/{reader['id']}"))
        self.assertEqual(denial(relay.offer(1, key=reader["key"])), "401 bad_key")
        self.assertNotEqual(relay.rotate(acme, 60), acme.secret)
