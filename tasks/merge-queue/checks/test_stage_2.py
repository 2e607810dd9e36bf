from support import QueueCase


class Batches(QueueCase):
    def test_a_failed_pair_is_split(self):
        """R2.1, R2.2, R2.5, R2.6: each is then tried alone."""
        self.queue.call(400, "PUT", "/settings", {"batch": 0, "jobs": ["test"]})
        self.queue.configure(2)
        self.queue.call(200, "GET", "/settings", batch=2)
        self.queue.enqueue(1, 2)
        self.queue.tick()
        self.queue.finish("failed", "failed", "passed")
        self.assertEqual(
            (self.world.built, self.queue.states(1, 2)), (["h1 h2", "h1", "h2"], "failed merged")
        )
