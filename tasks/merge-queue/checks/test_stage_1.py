from support import QueueCase


class OneAtATime(QueueCase):
    def test_one_lands_and_one_fails(self):
        """R1.1, R1.5, R1.6, R1.9, R1.10, R1.11: two changes go through."""
        self.queue.enqueue(1, 2)
        self.assertEqual(self.queue.view()["queue"], [1, 2])
        self.queue.tick()
        self.queue.finish("passed", "failed")
        self.assertEqual((self.queue.states(1, 2), self.world.heads()), ("merged failed", ["h1"]))

    def test_refusals(self):
        """R1.2, R1.3: half an event, and a change that nobody has heard of."""
        self.queue.call(400, "POST", "/hooks/forge", {"change": 1}, error="invalid")
        self.queue.call(404, "GET", "/changes/1")
