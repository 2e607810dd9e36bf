from support import Box, BoxCase


class Standby(BoxCase):
    def test_a_takeover(self):
        """R8.3, R8.4, R8.7: the spare waits for the lease."""
        box = self.open()
        spare = Box(self.bench, COPY="spare")
        box.set("away")
        self.assertEqual(spare.word("state"), "not_owner")
        self.bench.clock.advance(minutes=10)
        self.assertEqual(spare.phases(), {"away": "waiting"})
        self.assertEqual(box.word("tick"), "not_owner")
