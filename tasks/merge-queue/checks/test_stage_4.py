from support import QueueCase


class BadDays(QueueCase):
    def test_a_move_that_never_arrived(self):
        """R4.1, R4.4: the next tick lands it."""
        self.queue.enqueue(1)
        self.queue.tick()
        self.queue.report("passed")
        self.world.spoil("POST /main", acts=False)
        self.queue.tick(503, error="peer", peer="forge")
        self.queue.tick()
        self.assertEqual((self.queue.states(1), self.world.built), ("merged", ["h1"]))
